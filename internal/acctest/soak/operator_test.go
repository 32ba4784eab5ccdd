package soak

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/require"
)

// The operator reads what the CLI says, and does nothing that it was not told to.

const forceVariable = "ENVAI_FORCE_DESTROY"

type diagnostic struct{ Severity, Address, Summary, Detail string }

func (d diagnostic) says(words string) bool { return strings.Contains(d.Summary+"\n"+d.Detail, words) }

var (
	providerBug   = regexp.MustCompile(`bug in the provider|issue (in|with) the provider|Plugin did not respond|The server stored another`)
	importAdvice  = regexp.MustCompile(`import \{\s+to = .*\s+id = "(.*)"`)
	searchAdvice  = regexp.MustCompile(`Look (on the server )?for a|If Envai later shows another key|Somebody else may have made`)
	forceAdvice   = regexp.MustCompile(forceVariable + `=([\w,]+)`)
	blockerListed = regexp.MustCompile(`(?m)^\s+(?:team|agent) ".*" \((\w+)\)`)
)

// command runs the CLI and returns its errors and warnings.
func (tr *trial) command(args ...string) (said []diagnostic, succeeded bool) {
	result := tr.cli.Run(slices.Insert(args, 1, "-json")...)
	for line := range strings.Lines(result.Stdout) {
		var message struct{ Diagnostic *diagnostic }
		require.NoError(tr.t, json.Unmarshal([]byte(line), &message))
		if d := message.Diagnostic; d != nil {
			said = append(said, *d)
			tr.t.Logf("  %s at %s: %s: %s", d.Severity, d.Address, d.Summary, strings.Join(strings.Fields(d.Detail), " "))
		}
	}
	tr.t.Logf("  %s: exit code %d", strings.Join(args, " "), result.Exit)
	if providerBug.MatchString(result.Output) || result.Exit != 0 && len(said) == 0 {
		tr.t.Fatalf("PROVIDER BUG: %s", strings.TrimPrefix(result.Output, result.Stdout))
	}
	return said, result.Exit == 0
}

// noteLeftBehind takes the provider's word that an object is no longer managed.
func (tr *trial) noteLeftBehind(said []diagnostic, now view) {
	for _, stray := range tr.untracked(now) {
		if slices.ContainsFunc(said, func(d diagnostic) bool { return d.says("without deleting it") && d.says(stray.ID) }) {
			tr.unmanaged[stray.ID] = stray
		}
	}
}

func (tr *trial) follow(d diagnostic, now view) {
	switch {
	case d.Severity != "error":
	case forceAdvice.MatchString(d.Detail):
		tr.keepOrForce(d)
	case d.says("is taken") && importAdvice.MatchString(d.Detail):
		tr.importHolder(d, now)
	case d.says("Choose another name"):
		tr.yieldName(d, now)
	case searchAdvice.MatchString(d.Detail):
		tr.search(d, now)
	case d.says("Remove those references first"):
		tr.detach(d, now)
	case d.says("will never delete the team") && d.says("terraform state rm"):
		tr.forget(d, now)
	}
}

// keepOrForce chooses between the ways out of a refusal to discard what agents wrote.
func (tr *trial) keepOrForce(d diagnostic) {
	if b := tr.config.at(d.Address); b != nil && !b.initial && d.says("change content to initial_content") && tr.whim.oneIn(2) {
		tr.t.Logf("  operator: give %s initial_content", d.Address)
		b.initial = true
		return
	}
	ids := forceAdvice.FindStringSubmatch(d.Detail)[1]
	tr.t.Logf("  operator: force %s", ids)
	tr.forced = append(tr.forced, strings.Split(ids, ",")...)
}

// forget removes a team from the state. The CLI gives no address for a block that is no longer configured.
func (tr *trial) forget(d diagnostic, now view) {
	for _, in := range now.state {
		if id := in.Attributes.ID; now.server[id].Kind == team && strings.Contains(d.Summary, in.Attributes.Name) {
			tr.t.Logf("  operator: state rm %s", in.address)
			tr.cli.Must("state", "rm", in.address)
			tr.unmanaged[id] = tr.readServer()[id]
		}
	}
}

// importHolder pastes the import block of a "name is taken" error. If the second
// state manages the holder, the operator chooses another name instead.
func (tr *trial) importHolder(d diagnostic, now view) {
	for id, holder := range now.server {
		if holder.importID() == importAdvice.FindStringSubmatch(d.Detail)[1] {
			if tr.neighborManages(id) {
				tr.rename(d.Address)
				return
			}
			if _, foreign := tr.unmanaged[id]; !foreign && !holder.isBlankMemory() {
				tr.t.Fatalf("DUPLICATED: the provider tried to make %s again", holder)
			}
			delete(tr.unmanaged, id)
			tr.importAs(d.Address, holder)
			return
		}
	}
	tr.t.Fatalf("FALSE ADVICE: there is no such object to import: %s", d.Detail)
}

// yieldName gives up a new name that the second state has taken meanwhile.
func (tr *trial) yieldName(d diagnostic, now view) {
	for id := range now.server {
		if d.says(id) && tr.neighborManages(id) {
			tr.rename(d.Address)
		}
	}
}

func (tr *trial) rename(address string) {
	tr.t.Logf("  operator: rename %s", address)
	tr.config.at(address).name = tr.config.newName()
}

func (tr *trial) importAs(address string, found object) {
	tr.t.Logf("  operator: import %s as %s", found, address)
	tr.imports[address] = found
}

// search looks for the one new object that an error names, and imports or deletes it.
func (tr *trial) search(d diagnostic, now view) {
	b, strays := tr.config.at(d.Address), tr.untracked(now)
	i := slices.IndexFunc(strays, func(o object) bool {
		return o.Kind == b.kind && (d.says(o.ID) || d.says(o.Name)) && (b.workspace == nil || o.WorkspaceID == now.state.refer(b.workspace, "id"))
	})
	if i < 0 {
		return
	}
	found := strays[i]

	// An imported key would have no token, and an address that is being replaced takes no import.
	canImport := d.says("import") && b.kind != apiKey && now.state.at(d.Address) == nil
	canDelete := tr.env.Current() || b.kind != workspace && b.kind != chat
	if canImport && (!canDelete || tr.whim.oneIn(2)) {
		tr.importAs(d.Address, found)
		return
	}
	tr.t.Logf("  operator: delete %s", found)
	err := tr.delete(found)
	if isRefusal(err) && found.Name == memoryPath {
		tr.unmanaged[found.ID] = found // this server keeps it, so the next apply gives an import block
		return
	}
	require.NoError(tr.t, err)
	delete(now.server, found.ID)
}

// detach takes a tool or an agent out of each object that the error says still uses it.
func (tr *trial) detach(d diagnostic, now view) {
	ctx, api := tr.t.Context(), tr.env.API
	for _, match := range blockerListed.FindAllStringSubmatch(d.Detail, -1) {
		blocker, exists := now.server[match[1]]
		if !exists {
			continue // the same apply deleted it
		}
		tr.t.Logf("  operator: empty %s", blocker)
		var err error
		if blocker.Kind == agent {
			_, err = api.UpdateAgent(ctx, blocker.ID, envaiclient.AgentFields{ExternalToolsEnabled: &[]string{}})
		} else {
			bystander := tr.config.choices(agent, primary)[0].unmanagedID
			_, err = api.UpdateTeam(ctx, blocker.ID, envaiclient.TeamFields{OrchestratorID: &bystander, Members: &[]envaiclient.TeamMember{}})
		}
		require.NoError(tr.t, err)
		if _, leftBehind := tr.unmanaged[blocker.ID]; leftBehind {
			tr.unmanaged[blocker.ID] = tr.readServer()[blocker.ID]
		}
	}
}

// acceptDrift takes the way past that on_drift = "fail" gives, if it stopped the plan.
func (tr *trial) acceptDrift(said []diagnostic) {
	advised := func(words string) bool {
		return slices.ContainsFunc(said, func(d diagnostic) bool { return d.Severity == "error" && d.says(words) })
	}
	if tr.overwriteOnce {
		return
	}
	if !advised("apply -refresh-only") {
		tr.overwriteOnce = advised(`on_drift = "overwrite"`)
		return
	}
	settings := fields{}
	if advised(`on_drift = "overwrite"`) {
		settings["on_drift"] = "overwrite"
	}
	tr.config.write(tr.cli, settings, nil)
	if _, succeeded := tr.command("apply", "-auto-approve", "-refresh-only"); !succeeded {
		tr.t.Fatal("FALSE ADVICE: apply -refresh-only failed")
	}
}
