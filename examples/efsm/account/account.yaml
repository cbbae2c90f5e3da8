# The bank account of Hierons, "Testing against a deterministic extended finite
# state machine". A 1 in a name leaves the balance in credit, and a 2 overdrawn.
name: account
initial: credit
refusal_outputs: zero
store: {balance: 0, limit: 0}
transitions:
  - {name: m, from: credit, to: credit, input: balance, output: balance}
  - {name: c, from: credit, to: credit, input: changeLimit, params: {x: [0, 10000]}, action: limit = x}
  - {name: d1, from: credit, to: credit, input: deposit, params: {x: [0, 10000]}, action: balance = balance + x}
  - name: w1
    from: credit
    to: credit
    input: withdraw
    params: {x: [0, 10000]}
    guard: x <= balance
    action: balance = balance - x
    output: x
  - name: w2
    from: credit
    to: overdrawn
    input: withdraw
    params: {x: [0, 10000]}
    guard: x > balance && x <= balance + limit
    action: balance = balance - x
    output: x

  - {name: m-overdrawn, from: overdrawn, to: overdrawn, input: balance, output: balance}
  - name: c-overdrawn
    from: overdrawn
    to: overdrawn
    input: changeLimit
    guard: balance + x >= 0
    action: limit = x
  - name: d1-overdrawn
    from: overdrawn
    to: credit
    input: deposit
    guard: balance + x >= 0
    action: balance = balance + x
  - name: d2
    from: overdrawn
    to: overdrawn
    input: deposit
    guard: balance + x < 0
    action: balance = balance + x
  - name: w2-overdrawn
    from: overdrawn
    to: overdrawn
    input: withdraw
    guard: x <= balance + limit
    action: balance = balance - x
    output: x
