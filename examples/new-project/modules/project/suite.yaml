tests:
  - description: reports the status of an order
    vars:
      message: Where is order 17?
    tools:
      lookup_order: { output: '{"status": "shipped"}' }
    assert:
      - { type: delegated-to, value: clerk }
      - { type: icontains, value: shipped }
