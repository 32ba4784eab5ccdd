package lifecycle_test

import (
	"context"
	"encoding/json"
	"maps"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/require"
	"terraform-provider-envai/internal/resources/lifecycle"
	"terraform-provider-envai/internal/sandbox"
	"terraform-provider-envai/internal/session"
)

type gadgetProvider struct{ gadget resource.Resource }

func (gadgetProvider) Metadata(_ context.Context, _ provider.MetadataRequest, resp *provider.MetadataResponse) {
	resp.TypeName = "test"
}
func (gadgetProvider) Schema(context.Context, provider.SchemaRequest, *provider.SchemaResponse) {}
func (gadgetProvider) Configure(context.Context, provider.ConfigureRequest, *provider.ConfigureResponse) {
}
func (gadgetProvider) DataSources(context.Context) []func() datasource.DataSource { return nil }
func (p gadgetProvider) Resources(context.Context) []func() resource.Resource {
	return []func() resource.Resource{func() resource.Resource { return p.gadget }}
}

// attributes is a gadget's configuration or state, as free-form JSON.
type attributes map[string]any

// driver makes the protocol calls that Terraform would make for one gadget, under on_drift = "fail".
type driver struct {
	t       *testing.T
	client  *envaiclient.Client
	handle  session.Handle
	server  tfprotov6.ProviderServer
	updates []gadgetWrite

	state   *tfprotov6.DynamicValue
	private []byte
}

var gadgetType = gadgetKind{}.Describe().Schema.Type().TerraformType(context.Background())

func newDriver(t *testing.T) *driver {
	t.Helper()
	d := &driver{t: t}
	server, err := sandbox.Start(sandbox.Options{})
	require.NoError(d.t, err)
	t.Cleanup(server.Close)
	d.client, err = envaiclient.New(envaiclient.Config{BaseURL: server.URL, APIKey: server.Credentials.APIKey})
	require.NoError(d.t, err)
	built := lifecycle.New(&lifecycle.Engine{Handle: &d.handle}, gadgetKind{updates: &d.updates})
	d.server = providerserver.NewProtocol6(gadgetProvider{built})()
	d.state = d.encode(nil)
	return d
}

func (d *driver) newRun() {
	s := session.New(d.client)
	s.FailOnDrift = true
	d.handle.Set(s)
}

func (d *driver) encode(value attributes) *tfprotov6.DynamicValue {
	encoded, err := json.Marshal(value)
	require.NoError(d.t, err)
	return &tfprotov6.DynamicValue{JSON: encoded}
}

func (d *driver) decode(value *tfprotov6.DynamicValue) tftypes.Value {
	decoded, err := value.Unmarshal(gadgetType)
	require.NoError(d.t, err)
	return decoded
}

func summaries(diags []*tfprotov6.Diagnostic) string {
	var lines []string
	for _, diag := range diags {
		lines = append(lines, diag.Summary)
	}
	return strings.Join(lines, "\n")
}

// open loads a saved state of a schema version.
func (d *driver) open(version int64, saved attributes) {
	d.t.Helper()
	d.newRun()
	upgraded, err := d.server.UpgradeResourceState(d.t.Context(), &tfprotov6.UpgradeResourceStateRequest{
		TypeName: "test_gadget", Version: version, RawState: &tfprotov6.RawState{JSON: d.encode(saved).JSON},
	})
	require.NoError(d.t, err)
	if len(upgraded.Diagnostics) > 0 {
		d.t.Fatal(summaries(upgraded.Diagnostics))
	}
	d.state = upgraded.UpgradedState
}

// apply refreshes, plans and applies. It reports whether the state changed, and any diagnostics.
func (d *driver) apply(config attributes) (changed bool, diagnostics string) {
	d.t.Helper()
	ctx, before, proposed := d.t.Context(), d.decode(d.state), maps.Clone(config)
	d.newRun()
	if !before.IsNull() {
		read, err := d.server.ReadResource(ctx, &tfprotov6.ReadResourceRequest{TypeName: "test_gadget", CurrentState: d.state, Private: d.private})
		require.NoError(d.t, err)
		if len(read.Diagnostics) > 0 {
			return false, summaries(read.Diagnostics)
		}
		d.state, d.private = read.NewState, read.Private
	}
	plan, err := d.server.PlanResourceChange(ctx, &tfprotov6.PlanResourceChangeRequest{
		TypeName: "test_gadget", Config: d.encode(config), PriorState: d.state, ProposedNewState: d.encode(proposed), PriorPrivate: d.private,
	})
	require.NoError(d.t, err)
	if len(plan.Diagnostics) > 0 || d.decode(plan.PlannedState).Equal(d.decode(d.state)) {
		return !before.Equal(d.decode(d.state)), summaries(plan.Diagnostics)
	}

	d.newRun()
	applied, err := d.server.ApplyResourceChange(ctx, &tfprotov6.ApplyResourceChangeRequest{
		TypeName: "test_gadget", Config: d.encode(config), PriorState: d.state, PlannedState: plan.PlannedState, PlannedPrivate: plan.PlannedPrivate,
	})
	require.NoError(d.t, err)
	d.state, d.private = applied.NewState, applied.Private
	return true, summaries(applied.Diagnostics)
}

func (d *driver) expect(config attributes, wantChanged bool, wantDiagnostics string) {
	d.t.Helper()
	if changed, diagnostics := d.apply(config); changed != wantChanged || diagnostics != wantDiagnostics {
		d.t.Fatalf("applying %v gave %t and %q, want %t and %q", config, changed, diagnostics, wantChanged, wantDiagnostics)
	}
}

func (d *driver) workspace() envaiclient.Workspace {
	d.t.Helper()
	workspaces, err := d.client.ListWorkspaces(d.t.Context())
	require.NoError(d.t, err)
	return workspaces[0]
}
