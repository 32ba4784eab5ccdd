terraform {
  required_providers {
    envai = {
      source = "terraform.local/envai/envai"
    }
  }
}

# Reads ENVAI_BASE_URL and ENVAI_API_KEY.
provider "envai" {}

resource "envai_agent" "planner" {
  name          = "planner"
  mode          = "primary"
  system_prompt = "You forecast next week's sales."

  lifecycle {
    create_before_destroy = true
  }
}

resource "envai_team" "forecasting" {
  name            = "forecasting"
  orchestrator_id = envai_agent.planner.id
}
