// A Turnwire client in JavaScript, from SPEC.md alone: random moves against the engine.
// Usage: node examples/client.mjs HOST PORT ["RULESET key=value ..."]
import {connect} from 'node:net'
import {createInterface} from 'node:readline'

const [host = '127.0.0.1', port = 7654, ruleset = 'belife size=5'] = process.argv.slice(2)
const socket = connect({host, port, noDelay: true})
const lines = createInterface({input: socket})[Symbol.asyncIterator]()

// A reply starts with `=` or `?`, and ends at an empty line.
async function ask(command) {
  socket.write(command + '\n')
  const reply = []
  for (let line; (line = (await lines.next()).value) !== ''; reply.push(line)) {
    if (line === undefined) throw new Error('the server closed the connection')
  }
  const text = reply.join('\n')
  if (text[0] === '?') throw new Error(`${command}: ${text.slice(2)}`)
  return text.slice(2)
}

// `key=value` words. A value in quotes is a JSON string.
function record(text) {
  const pairs = [...text.matchAll(/([^\s=]+)=("(?:[^"\\]|\\.)*"|\S*)/g)]
  return Object.fromEntries(pairs.map(([, key, value]) => [key, value[0] === '"' ? JSON.parse(value) : value]))
}

if (process.env.TURNWIRE_TOKEN) await ask(`auth ${JSON.stringify(process.env.TURNWIRE_TOKEN).replaceAll('#', '\\u0023')}`)
console.log('playing', record(await ask('hello protocol=1')).engine)
await ask(`set-ruleset ${ruleset}`)

const me = await ask('turn')
let result
while ((result = record(await ask('result'))).over === 'false') {
  if ((await ask('turn')) === me) {
    const legal = (await ask('legal')).split(' ')
    await ask(`play ${legal[Math.floor(Math.random() * legal.length)]}`)
  } else if ((await ask('genmove nodes=300')) === 'resign') {
    result = {winner: me, reason: 'resignation'}
    break
  }
}
console.log(await ask('showboard'))
console.log(`winner: ${result.winner} (${result.reason})`)
await ask('quit')
socket.end()
