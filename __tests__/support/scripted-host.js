import { createBrowserRuntime } from "ego-native";

/** For exact orders of messages, and for faults that a real browser cannot be made to show. */
export function scripted(answers = {}, options = {}) {
  const state = { sessionId: null, sessionTargetId: null, sessionAt: 0, sessionInflight: null, defaultTimeout: 10_000 };
  const sent = [];
  let sessions = 0;
  const usual = {
    "Target.attachToTarget": () => ({ result: { sessionId: `S${++sessions}` } }),
    "Page.enable": () => ({ result: {} }),
  };
  const host = {
    listTabs: async () => ({ tabs: [{ targetId: "T", active: true }] }),
    sendCDPMessage(text) {
      const command = JSON.parse(text);
      sent.push(command);
      const answer = { ...usual, ...answers }[command.method]?.(command);
      const { onCDPMessage } = host;
      if (answer) onCDPMessage(JSON.stringify({ id: command.id, ...answer }));
    },
  };
  const runtime = createBrowserRuntime({ state: () => state, host: () => host, ...options });
  const emit = (method, params, sessionId) => runtime.handleMessage(JSON.stringify({ method, params, sessionId }));
  return { ...runtime, state, host, sent, emit, methods: () => sent.map((command) => command.method) };
}
