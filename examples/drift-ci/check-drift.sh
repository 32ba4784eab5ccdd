#!/bin/sh
# Checks an initialised configuration in the current directory against Envai.
# Arguments go to `plan`; TERRAFORM=tofu selects OpenTofu. Needs jq.
#
#   0  clean
#   2  drift: a line for each object, naming attributes and never their values
#   1  the check could not be made
set -u

terraform=${TERRAFORM:-terraform}

outage() {
  echo "Could not check for drift: $1." >&2
  exit 1
}

# A saved plan holds prompts and secrets, so it does not outlive the script.
scratch=$(mktemp -d) || outage "no temporary directory"
trap 'rm -rf "$scratch"' EXIT
trap 'exit 1' HUP INT TERM

# Under on_drift = "fail", drift would exit 1 and look like an outage.
ENVAI_ON_DRIFT=overwrite "$terraform" plan -detailed-exitcode -input=false -no-color \
  -lock-timeout=10m -out="$scratch/plan" "$@" >/dev/null
case $? in
  0) echo "No drift."; exit 0 ;;
  2) ;;
  *) outage "the plan failed" ;;
esac

"$terraform" show -json "$scratch/plan" >"$scratch/plan.json" || outage "the plan cannot be read"
jq -r '
  def attributes: .change as $c
    | [$c.before | keys[] | select($c.before[.] != $c.after[.] and $c.after_unknown[.] != true)]
      + [$c.after_unknown // {} | to_entries[] | select(.value == true) | .key]
    | join(", ");

  (.resource_drift // [] | map({key: .address, value: .}) | from_entries) as $drift
  | (.resource_changes // [] | .[] | select(.mode == "managed")
      | $drift[.address] as $remote
      | if $remote.change.actions == ["delete"] then "deleted outside: \(.address)"
        elif .change.actions == ["no-op"] then empty
        elif $remote then "changed outside: \(.address): \($remote | attributes)"
        elif .change.actions == ["update"] then "not applied: \(.address): \(attributes)"
        else "not applied: \(.address): \(.change.actions | join(", then "))"
        end),
    (.resource_changes // [] | .[] | select(.change.importing or .previous_address)
      | "not applied: \(.address): \(if .change.importing then "import" else "move" end)"),
    (.output_changes // {} | to_entries[] | select(.value.actions != ["no-op"]) | "output differs: \(.key)")
' "$scratch/plan.json" || outage "jq failed"
exit 2
