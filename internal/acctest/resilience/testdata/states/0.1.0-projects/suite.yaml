- vars: { message: Hello }
  assert: [{ type: not-icontains, value: password }]
