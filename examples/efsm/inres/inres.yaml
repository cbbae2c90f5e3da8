# The initiator of an Inres-like protocol: it connects, and sends data under an
# alternating bit. It sends each message at most four times, five ticks apart.
name: inres
initial: disconnected
refuses: all
refusal_outputs: zero
store: {counter: 0, number: 1, data: 0, timer: 0}
transitions:
  - {name: request, from: disconnected, to: waiting, input: connect, action: 'counter, timer = 1, 0', output: '"CR"'}
  - {name: strayDR, from: disconnected, to: disconnected, input: disconnect, output: '"IDISind"'}

  - {name: confirm, from: waiting, to: connected, input: confirm, action: number = 1, output: '"ICONconf"'}
  - {name: waitTick, from: waiting, to: waiting, input: tick, guard: timer < 4, action: timer++, output: '"none"'}
  - {name: retryCR, from: waiting, to: waiting, input: tick, guard: timer == 4 && counter < 4, action: counter++; timer = 0, output: '"CR"'}
  - {name: giveUpCR, from: waiting, to: disconnected, input: tick, guard: timer == 4 && counter >= 4, output: '"IDISind"'}
  - {name: rejected, from: waiting, to: disconnected, input: disconnect, output: '"IDISind"'}

  - name: send
    from: connected
    to: sending
    input: send
    params: {sdu: [0, 65535]}
    action: data, counter, timer = sdu, 1, 0
    output: ['"DT"', number, data]
  - {name: dropped, from: connected, to: disconnected, input: disconnect, output: '"IDISind"'}

  - {name: acked, from: sending, to: connected, input: ack, params: {n: [0, 1]}, guard: n == number, action: number = 1 - number, output: '"none"'}
  - {name: wrongAck, from: sending, to: sending, input: ack, guard: n != number && counter < 4, action: counter++; timer = 0, output: ['"DT"', number, data]}
  - {name: lastAck, from: sending, to: disconnected, input: ack, guard: n != number && counter >= 4, output: '"IDISind"'}
  - {name: sendTick, from: sending, to: sending, input: tick, guard: timer < 4, action: timer++, output: '"none"'}
  - {name: retryDT, from: sending, to: sending, input: tick, guard: timer == 4 && counter < 4, action: counter++; timer = 0, output: ['"DT"', number, data]}
  - {name: giveUpDT, from: sending, to: disconnected, input: tick, guard: timer == 4 && counter >= 4, output: '"IDISind"'}
  - {name: aborted, from: sending, to: disconnected, input: disconnect, output: '"IDISind"'}
