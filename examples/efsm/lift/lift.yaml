# A lift for floors 0 to 15. It weighs its load, watches for heat, and must be
# serviced after 40 trips.
name: lift
initial: open
refuses: all
refusal_outputs: zero
store: {floor: 0, target: 0, load: 0.0, trips: 0}
transitions:
  - name: board
    from: open
    to: open
    input: weigh
    params: {kg: [0.0, 1000.0]}
    guard: kg <= 630.0
    action: load = kg
    output: '"ok"'
  - {name: overload, from: open, to: overloaded, input: weigh, guard: kg > 630.0, action: load = kg, output: '"alarm"'}
  - {name: stillHeavy, from: overloaded, to: overloaded, input: weigh, guard: kg > 600.0, action: load = kg, output: '"alarm"'}
  - {name: lighter, from: overloaded, to: open, input: weigh, guard: kg <= 600.0, action: load = kg, output: '"ok"'}
  - {name: shut, from: open, to: closed, input: closeDoor, guard: trips < 40, output: '"closed"'}
  - {name: wornOut, from: open, to: halted, input: closeDoor, guard: trips >= 40, output: '"service due"'}

  - {name: reopen, from: closed, to: open, input: request, params: {to: [0, 15]}, guard: to == floor, output: 0.0}
  - name: goUp  # the output is the energy, in kJ
    from: closed
    to: moving
    input: request
    guard: to > floor
    action: target = to
    output: (load + 200.0) * (to - floor) / 32.0
  - {name: goDown, from: closed, to: moving, input: request, guard: to < floor, action: target = to, output: 0.5 * (floor - to)}

  - {name: rise, from: moving, to: moving, input: tick, guard: target > floor + 1, action: floor++, output: floor}
  - {name: sink, from: moving, to: moving, input: tick, guard: target < floor - 1, action: floor--, output: floor}
  - {name: arrive, from: moving, to: open, input: tick, guard: abs(target - floor) == 1, action: floor = target; trips++, output: floor}
  - {name: cool, from: moving, to: moving, input: sense, params: {celsius: [-20.0, 120.0]}, guard: celsius < 70.5, output: false}
  - {name: hot, from: moving, to: halted, input: sense, guard: celsius >= 70.5, output: true}

  - name: repair
    from: halted
    to: open
    input: service
    params: {code: [0, 99999]}
    guard: code == 31000 + 100*floor + trips
    action: trips = 0
    output: floor
