#!/usr/bin/env bash
# Runs examples/forecasting against a local sandbox, in a temporary directory.
# `make demo` builds what it needs.
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'kill "${sandbox:-}" 2>/dev/null || true; rm -rf "$work"' EXIT

say() { printf '\n\033[1;36m== %s\033[0m\n' "$*"; }

# run EXIT_CODE PATTERN ARGUMENTS... runs Terraform, and shows the lines of its output that match the pattern.
# On any other exit code it shows the whole output, and stops the demo.
run() {
  local expected=$1 pattern=$2 status=0
  shift 2
  printf '\033[1m$ terraform %s\033[0m\n' "$*"
  TF_CLI_ARGS=-no-color terraform "$@" 2>&1 | tee "$work/output" | grep --line-buffered -E "$pattern" || status=${PIPESTATUS[0]}
  [[ $status == "$expected" ]] && return
  cat "$work/output"
  echo "demo: exit code $status, expected $expected" >&2
  exit 1
}
summary='^(Plan:|No changes|Apply complete|Destroy complete)'

# api METHOD PATH [BODY] calls the sandbox as anyone else with a key could.
api() {
  curl -fsS --noproxy '*' -X "$1" "$ENVAI_BASE_URL/api/v1$2" ${3:+--data "$3"} \
    -H "Authorization: Bearer $ENVAI_API_KEY" -H 'Accept: application/json' -H 'Content-Type: application/json'
}

# Do not use your own account or Terraform settings.
unset "${!ENVAI_@}" "${!TF_@}"
export TF_CLI_CONFIG_FILE=$work/cli.tfrc TF_INPUT=0 TF_IN_AUTOMATION=1
plugins=$work/plugins/terraform.local/envai/envai/0.1.0/$(go env GOHOSTOS)_$(go env GOHOSTARCH)
mkdir -p "$plugins" "$work/forecasting"
cp "$root/bin/terraform-provider-envai" "$plugins/"
printf 'provider_installation {\n  filesystem_mirror { path = "%s" }\n}\n' "$work/plugins" >"$TF_CLI_CONFIG_FILE"
cp -R "$root"/examples/forecasting/{*.tf,suite.yaml,prompts,tools} "$work/forecasting"
cd "$work/forecasting"

say "Start the sandbox, a local stand-in for Envai"
mkfifo "$work/exports"
"$root/bin/envai-sandbox" -turns "$root/examples/forecasting/turns.yaml" >"$work/exports" 2>"$work/sandbox.log" &
sandbox=$!
eval "$(head -n 5 "$work/exports")"
terraform init >/dev/null

say "Create a workspace, two tools, three agents, a team and a key, and test the team with a suite"
run 0 "$summary|Creation complete" apply -auto-approve

say "Plan again: nothing to do, and nothing is billed"
run 0 "$summary" plan -detailed-exitcode

say "Ask the team for a forecast: the scripted answer streams in, and a tool runs on this machine"
run 0 '> |delegates to|calls |input tokens' apply -auto-approve -invoke=action.envai_chat_turn.forecast

say "Give the planner a bad prompt; the suite catches it and fails the apply"
mv prompts/planner.md "$work/planner.md"
echo "You forecast next week's sales. Trust your instinct." | tee prompts/planner.md
run 1 '^(Error:|FAIL|  (Question|Missed|Answer):)|cases passed' apply -auto-approve

say "Put the good prompt back; the suite runs again and passes"
mv "$work/planner.md" prompts/planner.md
run 0 "$summary|envai_evaluation.*complete" apply -auto-approve

say "Someone improves the analyst's prompt outside Terraform; the plan catches it and exits with 2"
api PUT "/agents/$(terraform output -raw analyst_id)" \
  '{"system_prompt": "Answer questions about past sales from the database. Give the date of each figure."}' >/dev/null
run 2 "$summary|^Warning:|will be updated|~ system_prompt" plan -detailed-exitcode

say "Keep the edit: pull writes it into the configuration, the suite tests it, and the plan is empty again"
cp agents.tf "$work/agents.tf"
printf '\033[1m$ envai-tf pull\033[0m\n'
"$root/bin/envai-tf" pull --terraform terraform
diff -U0 "$work/agents.tf" agents.tf | tail -n +4 || true
run 0 "^Apply complete|envai_evaluation.*complete" apply -auto-approve
run 0 "$summary" plan -detailed-exitcode

say "Someone makes an agent by hand; import it by name, and let Terraform write its configuration"
api POST /agents '{"name": "reviewer", "mode": "subagent", "system_prompt": "Check the forecast."}' >/dev/null
printf 'import {\n  to = envai_agent.reviewer\n  id = "reviewer"\n}\n' | tee import.tf
run 0 "$summary|will be imported" plan -generate-config-out=reviewer.tf -out=import.tfplan
run 0 "$summary" apply import.tfplan

say "Destroy everything"
run 0 "^Destroy complete" destroy -auto-approve

say "The server's list of agents is empty again"
api GET /agents
echo
