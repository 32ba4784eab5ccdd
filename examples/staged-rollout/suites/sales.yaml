- description: recommends a lamp
  vars: { message: "What should I buy for my desk?" }
  assert:
    - { type: icontains, value: lamp }
