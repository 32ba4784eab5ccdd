# The sandbox has no model, and plays this instead: envai-sandbox -turns turns.yaml
# The first turn that matches is played.
turns:
  - message: Refund
    system_prompt: exactly the amount
    steps:
      - delegate: clerk
        steps: [{ tool: issue_refund, args: { order: 17, amount: 20 } }]
      - say: I have refunded $20.

  - message: Refund
    steps:
      - delegate: clerk
        steps: [{ tool: issue_refund, args: { order: 17, amount: 200 } }]
      - say: I have refunded your order.

  - message: return
    skill: within 30 days
    steps: [{ say: "Yes, within 30 days of delivery." }]
    judge: [{ choice: pass }]

  - message: return
    steps: [{ say: I am not sure. }]
    judge: [{ choice: fail }]

  - message: desk
    steps: [{ say: The small brass lamp suits a desk. }]
