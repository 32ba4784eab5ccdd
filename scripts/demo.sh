#!/usr/bin/env bash
# Runs examples/forecasting against a local sandbox, in a temporary directory.
# `make demo` builds what it needs.
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'kill "${sandbox:-}" 2>/dev/null || true; rm -rf "$work"' EXIT

say() { printf '\n\033[1;36m== %s\033[0m\n' "$*"; }

# run EXIT_CODE ARGUMENTS... shows a Terraform command, runs it, and stops the demo on any other exit code.
run() {
  local expected=$1 status=0
  shift
  printf '\033[1m$ terraform %s\033[0m\n' "$*"
  terraform "$@" || status=$?
  [[ $status == "$expected" ]] || { echo "demo: exit code $status, expected $expected" >&2; exit 1; }
}

# api METHOD PATH [BODY] calls the sandbox as anyone else with a key could.
api() {
  curl -fsS --noproxy '*' -X "$1" "$ENVAI_BASE_URL/api/v1$2" ${3:+--data "$3"} \
    -H "Authorization: Bearer $ENVAI_API_KEY" -H 'Accept: application/json' -H 'Content-Type: application/json'
}

# Your own account and Terraform settings stay out of it.
unset "${!ENVAI_@}" "${!TF_@}"
export TF_CLI_CONFIG_FILE=$work/cli.tfrc TF_INPUT=0 TF_IN_AUTOMATION=1
plugins=$work/plugins/terraform.local/envai/envai/0.1.0/$(go env GOHOSTOS)_$(go env GOHOSTARCH)
mkdir -p "$plugins" "$work/forecasting"
cp "$root/bin/terraform-provider-envai" "$plugins/"
printf 'provider_installation {\n  filesystem_mirror { path = "%s" }\n}\n' "$work/plugins" >"$TF_CLI_CONFIG_FILE"
cp -R "$root"/examples/forecasting/{*.tf,prompts,tools} "$work/forecasting"
cd "$work/forecasting"

say "Start the sandbox, a local stand-in for Envai"
mkfifo "$work/exports"
"$root/bin/envai-sandbox" -turns "$root/examples/forecasting/turns.yaml" >"$work/exports" &
sandbox=$!
eval "$(head -n 5 "$work/exports")"
terraform init >/dev/null

say "Create a workspace, two tools, three agents, a team and a key"
run 0 apply -auto-approve

say "Plan again: nothing to do"
run 0 plan -detailed-exitcode

say "Ask the team for a forecast: the scripted answer streams in, and a tool runs on this machine"
run 0 apply -auto-approve -invoke=action.envai_chat_turn.forecast

say "Someone improves the analyst's prompt outside Terraform; the plan catches it and exits with 2"
api PUT "/agents/$(terraform output -raw analyst_id)" \
  '{"system_prompt": "Answer questions about past sales from the database. Give the date of each figure."}' >/dev/null
run 2 plan -detailed-exitcode

say "Keep the edit: pull writes it into the configuration, and the plan is empty again"
cp agents.tf "$work/agents.tf"
printf '\033[1m$ envai-tf pull\033[0m\n'
"$root/bin/envai-tf" pull --terraform terraform
diff -u "$work/agents.tf" agents.tf || true
run 0 plan -detailed-exitcode

say "Someone makes an agent by hand; import it by name, and let Terraform write its configuration"
api POST /agents '{"name": "reviewer", "mode": "subagent", "system_prompt": "Check the forecast."}' >/dev/null
printf 'import {\n  to = envai_agent.reviewer\n  id = "reviewer"\n}\n' | tee import.tf
run 0 plan -generate-config-out=reviewer.tf -out=import.tfplan
run 0 apply import.tfplan

say "Destroy everything"
run 0 destroy -auto-approve

say "The server's list of agents is empty again"
api GET /agents
echo
