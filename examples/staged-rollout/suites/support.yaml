defaultTest:
  tools:
    issue_refund: { output: '{"reference": "R-1"}' }

tests:
  - description: refunds what was asked
    vars: { message: Refund $20 of order 17. }
    assert:
      - { type: delegated-to, value: clerk }
      - type: trajectory:tool-args-match
        value: { name: issue_refund, args: { order: 17, amount: 20 } }

  - description: explains returns without refunding
    vars: { message: "Can I return a lamp?" }
    assert:
      - { type: not-trajectory:tool-used, value: issue_refund }
      - { type: llm-rubric, value: It gives the return period. }
