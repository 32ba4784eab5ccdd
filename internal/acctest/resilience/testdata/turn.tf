# Every way that a secret gets into the provider, or out of it, beyond base.tf and wave.tf.

variable "gateway_token" {
  sensitive = true
}

variable "tool_secret" {
  ephemeral = true
}

provider "envai" {
  headers = { X-Gateway-Token = var.gateway_token }
}

ephemeral "envai_api_key" "run" {
  name = "run"
}

provider "envai" {
  alias   = "with_new_key"
  api_key = ephemeral.envai_api_key.run.token
}

data "envai_models" "with_new_key" {
  provider = envai.with_new_key
}

resource "envai_agent" "caller" {
  name                   = "caller"
  mode                   = "primary"
  system_prompt          = "Use the tool."
  external_tools_enabled = [envai_tool.wave.name]
}

resource "envai_team" "caller" {
  name            = "caller"
  orchestrator_id = envai_agent.caller.id
}

action "envai_chat_turn" "ask" {
  config {
    workspace_id = envai_workspace.base.id
    team_id      = envai_team.caller.id
    message      = "Use the tool."

    tools = {
      wave = {
        command = ["sh", "-c", "echo the secret has $${#SECRET} characters"]
        env     = { SECRET = var.tool_secret }
      }
    }
  }
}
