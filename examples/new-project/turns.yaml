# What the sandbox answers: envai-sandbox -turns turns.yaml
turns:
  - message: order 17
    steps:
      - delegate: clerk
        task: Look up order 17
        steps:
          - tool: lookup_order
            args: { order: 17 }
          - say: "{{output.lookup_order}}"
      - say: "The clerk found {{output.clerk}}."
