// Written by `ccx install`, checked by `ccx verify`, removed by `ccx uninstall`.
// It passes OpenCode's events to ccx, and throws when ccx refuses a call.
import { execFile } from "node:child_process"
import { existsSync } from "node:fs"

const settings = @SETTINGS@

// run resolves to ccx's answer, or to undefined if there is none that can be read. It never rejects, since that would refuse the call.
function run(hook, payload, seconds) {
  return new Promise((resolve) => {
    const options = { timeout: seconds * 1000, killSignal: "SIGKILL" }
    const child = execFile(settings.binary, ["hook", "opencode-" + hook], options, (error, stdout) => {
      try {
        resolve(error ? undefined : JSON.parse(stdout || "{}"))
      } catch {
        resolve(undefined)
      }
    })
    child.stdin?.on("error", () => {}).end(JSON.stringify(payload))
  }).catch(() => undefined)
}

export const ccx = async ({ directory, client }) => {
  const parents = new Map() // of subagents, which have sessions of their own
  const created = new Set()
  const started = new Set()
  const rootOf = (id) => (parents.has(id) ? rootOf(parents.get(id)) : id)

  // ask returns what the model should be told, and throws a refusal.
  async function ask(hook, id, fields, seconds = 30) {
    const payload = { session_id: rootOf(id), agent_id: parents.has(id) ? id : undefined, cwd: directory, ...fields }
    const answer = await run(hook, payload, seconds)
    if (!answer) {
      if (!existsSync(settings.guards)) return "" // ccx has been uninstalled
      const problem = "ccx cannot run, so its guards are off. Ask the user to run ccx verify."
      if (settings.failClosed && hook === "pre-tool-use") throw new Error("Refused by a plugin: " + problem)
      return problem
    }
    const output = answer.hookSpecificOutput ?? {}
    if (output.permissionDecision === "deny") throw new Error("Refused by a plugin: " + output.permissionDecisionReason)
    if (answer.systemMessage) {
      client?.tui?.showToast({ body: { message: answer.systemMessage, variant: "warning" } }).catch(() => {})
    }
    return output.additionalContext ?? ""
  }
  const call = (input, args) => ({ tool_name: input.tool, tool_use_id: input.callID, tool_input: args ?? {} })

  return {
    event: async ({ event }) => {
      const info = event.properties?.info
      if (event.type !== "session.created" && event.type !== "session.updated") return
      if (info?.parentID) parents.set(info.id, info.parentID)
      if (event.type === "session.created") created.add(info?.id)
    },
    "chat.message": async ({ sessionID }, { message, parts }) => {
      const told = []
      if (!started.has(sessionID) && !parents.has(sessionID)) {
        started.add(sessionID)
        told.push(await ask("session-start", sessionID, { source: created.has(sessionID) ? "startup" : "resume" }, 300))
      }
      told.push(await ask("user-prompt-submit", sessionID, {}))
      const text = told.join("\n").trim()
      if (text && parts.length > 0) {
        parts.push({ id: parts.at(-1).id + "ccx", sessionID, messageID: message.id, type: "text", text, synthetic: true })
      }
    },
    "shell.env": async ({ sessionID }, { env }) => {
      if (sessionID) env.CCX_OPENCODE_SESSION = rootOf(sessionID)
    },
    "tool.execute.before": async (input, { args }) => {
      await ask("pre-tool-use", input.sessionID, call(input, args))
    },
    "tool.execute.after": async (input, output) => {
      const text = await ask("post-tool-use", input.sessionID, call(input, input.args))
      if (text && typeof output?.output === "string") output.output += "\n\n" + text
      else if (text && Array.isArray(output?.content)) output.content.push({ type: "text", text }) // an MCP tool's
    },
  }
}
