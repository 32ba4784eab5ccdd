# What the sandbox answers: envai-sandbox -turns turns.yaml
# The first turn that matches is played, so a prompt without "Look up the order" refunds too much.
turns:
  - message: Refund
    system_prompt: Look up the order
    steps:
      - { tool: lookup_order, args: { order: 17 } }
      - { tool: issue_refund, args: { order: 17, amount: 20 } }
      - say: I have refunded $20.
    judge: [{ choice: pass }]

  - message: Refund
    steps:
      - { tool: issue_refund, args: { order: 17, amount: 200 } }
      - say: I have refunded $200.
    judge: [{ choice: pass }]

  - message: Where is
    steps:
      - { tool: lookup_order, args: { order: 17 } }
      - say: Order 17 has shipped.

  - message: what did it cost
    after: order 17
    steps:
      - say: It cost $20.
