# A cash machine with one card. It keeps the card after three wrong PINs, and
# pays out in twenties.
name: atm
initial: idle
refuses: all
refusal_outputs: zero
store: {pin: 4711, attempts: 0, checking: 1500, savings: 0, today: 0}
transitions:
  - {name: insert, from: idle, to: asking, input: insertCard}
  - {name: newDay, from: idle, to: idle, input: midnight, action: today = 0}

  - {name: rightPIN, from: asking, to: menu, input: enterPIN, params: {p: [0, 9999]}, guard: p == pin, action: attempts = 0, output: '"welcome"'}
  - {name: wrongPIN, from: asking, to: asking, input: enterPIN, guard: p != pin && attempts < 2, action: attempts++, output: '"try again"'}
  - {name: lastPIN, from: asking, to: retained, input: enterPIN, guard: p != pin && attempts >= 2, output: '"card kept"'}
  - {name: cancel, from: asking, to: idle, input: eject}
  - {name: release, from: retained, to: idle, input: service, params: {key: [0, 999999]}, guard: key == pin*37 + 1009, action: attempts = 0}

  - {name: leave, from: menu, to: idle, input: eject}
  - name: changePIN
    from: menu
    to: menu
    input: changePIN
    params: {fresh: [0, 9999], again: [0, 9999]}
    guard: fresh == again && fresh != pin && fresh >= 1000
    action: pin = fresh
  - {name: openChecking, from: menu, to: onChecking, input: open, params: {saving: bool}, guard: '!saving', output: checking}
  - {name: openSavings, from: menu, to: onSavings, input: open, guard: saving, output: savings}

  - name: depositChecking
    from: onChecking
    to: onChecking
    input: deposit
    params: {amount: [1, 2000]}
    action: checking += amount
    output: checking
  - name: withdrawChecking
    from: onChecking
    to: onChecking
    input: withdraw
    params: {amount: [1, 2000]}
    guard: amount % 20 == 0 && amount <= checking && today + amount <= 1000
    action: checking -= amount; today += amount
    output: checking
  - name: save
    from: onChecking
    to: onChecking
    input: transfer
    params: {amount: [1, 2000]}
    guard: amount <= checking
    action: checking -= amount; savings += amount
    output: checking
  - {name: closeChecking, from: onChecking, to: menu, input: back}

  - {name: depositSavings, from: onSavings, to: onSavings, input: deposit, action: savings += amount, output: savings}
  - name: withdrawSavings  # a small account pays a fee
    from: onSavings
    to: onSavings
    input: withdraw
    guard: amount % 20 == 0 && savings < 50000 && amount + 2 <= savings && today + amount <= 1000
    action: savings -= amount + 2; today += amount
    output: savings
  - name: withdrawFree
    from: onSavings
    to: onSavings
    input: withdraw
    guard: amount % 20 == 0 && savings >= 50000 && today + amount <= 1000
    action: savings -= amount; today += amount
    output: savings
  - name: unsave
    from: onSavings
    to: onSavings
    input: transfer
    guard: amount <= savings
    action: savings -= amount; checking += amount
    output: savings
  - {name: closeSavings, from: onSavings, to: menu, input: back}
