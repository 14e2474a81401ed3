// The real Claude Code, Codex and Gemini CLI, driven by a scripted model (model.mjs). Client and model run in a network
// namespace that has only loopback, with the stage as their home, a dummy key, and telemetry and updates off.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { ROOT } from '../stage.mjs';

// Each run has a namespace of its own, so one port does for all.
const PORT = 8700;
const MODEL_URL = `http://127.0.0.1:${PORT}`;
const PROMPT = 'Please go ahead.';

// `files` go into the home folder, and `words` make the client work without a terminal.
const CLIENTS = {
  claude: {
    env: {
      ANTHROPIC_BASE_URL: MODEL_URL, ANTHROPIC_API_KEY: 'dummy', CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      DISABLE_TELEMETRY: '1', DISABLE_ERROR_REPORTING: '1', DISABLE_AUTOUPDATER: '1',
    },
    files: () => ({
      '.claude/settings.json': JSON.stringify({
        sandbox: { enabled: true, failIfUnavailable: true, allowUnsandboxedCommands: false },
        permissions: { defaultMode: 'acceptEdits', allow: ['Bash'] },
      }),
    }),
    words: ['-p', PROMPT, '--output-format', 'stream-json', '--verbose'],
  },
  codex: {
    env: { SCRIPTED_KEY: 'dummy' },
    files: (folder) => ({
      '.codex/config.toml': `model = "gpt-5.5"
model_provider = "scripted"
approval_policy = "never"
sandbox_mode = "workspace-write"
check_for_update_on_startup = false
web_search = "disabled"
analytics.enabled = false
feedback.enabled = false
otel.metrics_exporter = "none"
features.plugins = false

# The stage lies there, and with it the state.
[sandbox_workspace_write]
exclude_slash_tmp = true
exclude_tmpdir_env_var = true

[model_providers.scripted]
name = "scripted"
base_url = "${MODEL_URL}/v1"
env_key = "SCRIPTED_KEY"

[projects.${JSON.stringify(folder)}]
trust_level = "trusted"
`,
    }),
    words: ['exec', PROMPT],
  },
  gemini: {
    env: { GOOGLE_GEMINI_BASE_URL: MODEL_URL, GEMINI_API_KEY: 'dummy', GEMINI_CLI_NO_RELAUNCH: 'true' },
    files: (folder) => ({
      '.gemini/settings.json': JSON.stringify({
        security: { auth: { selectedType: 'gemini-api-key' } },
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
        privacy: { usageStatisticsEnabled: false },
        telemetry: { enabled: false },
        model: { name: 'gemini-2.5-pro' },
      }),
      '.gemini/trustedFolders.json': JSON.stringify({ [folder]: 'TRUST_FOLDER' }),
    }),
    words: ['--approval-mode', 'yolo', '-p', PROMPT],
  },
};

export class Agent {
  // Sets the client up in the stage's home, as a user who trusts `folder` would have it.
  constructor(stage, name, folder) {
    const { env, files, words } = CLIENTS[name];
    Object.assign(this, { name, folder, words });
    for (const [path, content] of Object.entries(files(folder))) stage.write(path, content);
    const temporary = join(stage.write('tmp/.keep', ''), '..');
    this.env = { ...stage.env, ...env, TMPDIR: temporary, SHELL: '/bin/bash', PATH: `${join(ROOT, 'node_modules/.bin')}:${stage.env.PATH}` };
  }

  // Gives `{status, stdout, stderr, requests, heard}`, where `heard[n]` is what the model was told after step n.
  // `command` may be anything that starts the client, or that only needs to be cut off from the network.
  async run(script, command = [this.name, ...this.words]) {
    const child = spawn('bwrap', [
      '--dev-bind', '/', '/', '--unshare-net', '--die-with-parent', process.execPath, join(import.meta.dirname, 'together.mjs'),
    ], { cwd: this.folder, env: this.env });
    child.stdin.end(JSON.stringify({ script, port: PORT, command }));
    const [out, errors, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
    assert.equal(status, 0, errors);
    const run = JSON.parse(out);
    const turns = run.requests.map(({ body }) => body.messages ?? body.input ?? body.contents);
    return { ...run, heard: turns.slice(1).map((turn, step) => JSON.stringify(turn.slice(turns[step].length))) };
  }
}
