# One end of a transport connection, in the manner of ISO class 2: it negotiates
# a segment size, and has credit and sequence numbers modulo 128 in each direction.
name: transport
initial: idle
refuses: all
refusal_outputs: zero
store: {size: 0, credit: 0, sent: 0, unacked: 0, expected: 0, window: 0}
transitions:
  - {name: call, from: idle, to: calling, input: connect, params: {proposed: [128, 8192]}, action: size = proposed, output: size}
  - {name: called, from: idle, to: ringing, input: incoming, params: {proposed: [128, 8192], granted: [0, 15]}, action: 'size, credit = proposed, granted', output: size}

  - name: accepted
    from: calling
    to: open
    input: confirm
    params: {agreed: [128, 8192], granted: [0, 15]}
    guard: agreed <= size
    action: size, credit, sent, unacked, expected, window = agreed, granted, 0, 0, 0, 4
    output: true
  - {name: tooLarge, from: calling, to: closing, input: confirm, guard: agreed > size, output: false}
  - {name: declined, from: calling, to: idle, input: peerClose}

  - name: accept
    from: ringing
    to: open
    input: accept
    params: {agreed: [128, 8192]}
    guard: agreed <= size
    action: size, sent, unacked, expected, window = agreed, 0, 0, 0, 4
  - {name: decline, from: ringing, to: closing, input: close}

  - name: send
    from: open
    to: open
    input: send
    params: {length: [1, 10000]}
    guard: length <= size && unacked < credit && sent < 127
    action: sent++; unacked++
    output: sent - 1
  - name: sendWraps
    from: open
    to: open
    input: send
    guard: length <= size && unacked < credit && sent == 127
    action: sent = 0; unacked++
    output: 127
  - name: acked
    from: open
    to: open
    input: ack
    params: {next: [0, 127], granted: [0, 15]}
    guard: (sent - next + 128) % 128 <= unacked
    action: unacked = (sent - next + 128) % 128; credit = granted
    output: true
  - {name: badAck, from: open, to: closing, input: ack, guard: (sent - next + 128) % 128 > unacked, output: false}
  - name: receive
    from: open
    to: open
    input: receive
    params: {number: [0, 127]}
    guard: number == expected && window > 0 && expected < 127
    action: expected++; window--
    output: true
  - {name: receiveWraps, from: open, to: open, input: receive, guard: number == expected && window > 0 && expected == 127, action: expected = 0; window--, output: true}
  - {name: outOfOrder, from: open, to: closing, input: receive, guard: number != expected || window == 0, output: false}
  - {name: grant, from: open, to: open, input: grant, params: {more: [1, 15]}, guard: window + more <= 15, action: window += more, output: [expected, window]}
  - {name: hangUp, from: open, to: closing, input: close, guard: unacked == 0}
  - {name: hungUp, from: open, to: idle, input: peerClose}

  - {name: closed, from: closing, to: idle, input: peerClose}
