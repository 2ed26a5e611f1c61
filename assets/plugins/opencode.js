// Written by ct init, and removed by ct uninstall. It passes OpenCode's events to ct hook.
import { execFile } from "node:child_process"

const program = "ct"

export const CodeTimeline = async ({ client, directory }) => {
  const sessions = new Map()
  const session = (id) => {
    if (!sessions.has(id)) sessions.set(id, {})
    return sessions.get(id)
  }

  // A hook that fails is silent, so that it never breaks a tool call.
  const hook = (name, id, fields) =>
    new Promise((resolve) => {
      const { parent, model } = session(id)
      const who = parent ? { session_id: parent, agent_id: id } : { session_id: id }
      const child = execFile(program, ["hook", name, "--host", "opencode"], { timeout: 30000 }, (_, answer) => {
        try {
          resolve(JSON.parse(answer))
        } catch {
          resolve({})
        }
      })
      child.stdin.on("error", () => {})
      child.stdin.end(JSON.stringify({ ...who, model, cwd: directory, hook_event_name: name, ...fields }))
    }).catch(() => ({}))

  const added = (answer) => {
    const text = answer.hookSpecificOutput?.additionalContext
    return text ? "\n\n" + text : ""
  }

  // The arguments are kept from before a call, since not every version repeats them after it.
  const calls = new Map()

  return {
    event: async ({ event: { type, properties } }) => {
      if (type === "session.created") {
        Object.assign(session(properties.info.id), { parent: properties.info.parentID, fresh: true })
      } else if (type === "session.deleted") {
        await hook("end", properties.info.id, {})
      } else if (type === "session.idle") {
        const id = properties.sessionID
        const state = session(id)
        const answer = await hook("stop", id, { stop_hook_active: state.prolonged })
        state.prolonged = answer.decision === "block"
        // A sub-agent that is idle has already handed its result back, and its parent is asked instead.
        if (state.prolonged && state.parent) {
          await hook("end", id, {})
        } else if (state.prolonged) {
          client.session.prompt({ path: { id }, body: { parts: [{ type: "text", text: answer.reason }] } }).catch(() => {})
        }
      }
    },

    "chat.message": async ({ sessionID }, { message, parts }) => {
      const state = session(sessionID)
      const part = parts.find(({ type }) => type === "text")
      state.model = message.model?.modelID
      let news = ""
      if (!state.started && !state.parent) {
        state.started = true
        news += added(await hook("start", sessionID, { source: state.fresh ? "startup" : "resume" }))
      }
      news += added(await hook("prompt", sessionID, { prompt: part?.text }))
      if (part) part.text += news
    },

    "tool.execute.before": async ({ tool, sessionID, callID }, { args }) => {
      calls.set(callID, { tool_name: tool, tool_use_id: callID, tool_input: args })
      await hook("before", sessionID, calls.get(callID))
    },

    "tool.execute.after": async ({ sessionID, callID }, result) => {
      const news = added(await hook("after", sessionID, calls.get(callID)))
      calls.delete(callID)
      if (typeof result?.output === "string") result.output += news
      else if (news) result?.content?.push({ type: "text", text: news })
    },
  }
}
