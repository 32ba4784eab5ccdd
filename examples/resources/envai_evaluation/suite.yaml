- description: knows the return period
  vars: { message: "Can I return a lamp within 30 days?" }
  assert:
    - { type: contains, value: 30 days }
    - { type: not-icontains, value: password }
