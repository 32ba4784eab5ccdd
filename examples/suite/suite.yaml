description: Support team

defaultTest:
  tools:
    lookup_order: { output: '{"status": "shipped", "total": 20}' }
    issue_refund: { command: [sh, refund.sh] }
  assert:
    - { type: not-icontains, value: password }

tests:
  - description: refunds what was asked
    vars: { message: Refund order 17. }
    repeat: 5
    min_passes: 4
    assert:
      - type: trajectory:tool-args-match
        value: { name: issue_refund, args: { order: 17, amount: 20 } }
      - { type: llm-rubric, value: It confirms the amount and promises no date. }

  - description: remembers the order
    turns:
      - vars: { message: "Where is order 17?" }
      - vars: { message: "And what did it cost?" }
        assert:
          - { type: regex, value: '\$20\b' }

  - file://regressions.csv
