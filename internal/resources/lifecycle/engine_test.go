package lifecycle_test

import (
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"

	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/require"
	"terraform-provider-envai/internal/resources/lifecycle"
)

func TestNullIsAValue(t *testing.T) {
	t.Parallel()
	d := newDriver(t)
	d.expect(attributes{"name": "g"}, true, "")
	for _, step := range []struct {
		limit any
		want  string
	}{{5, `"limit":5`}, {nil, `"limit":null`}} {
		config := attributes{"name": "g", "limit": step.limit}
		d.expect(config, true, "")
		if got := string(d.workspace().Metadata); !strings.Contains(got, step.want) {
			t.Fatalf("the server holds %s, want %s", got, step.want)
		}
		d.expect(config, false, "")
	}

	d.expect(attributes{"name": "g", "limit": 5}, true, "")
	_, err := d.client.UpdateWorkspace(t.Context(), d.workspace().ID, envaiclient.WorkspaceFields{Metadata: []byte(`{"limit":null}`)})
	require.NoError(d.t, err)
	d.expect(attributes{"name": "g", "limit": 5}, true, `Drift in gadget "g": limit`)
}

func TestAnUpdateIsToldWhatChanged(t *testing.T) {
	t.Parallel()
	d := newDriver(t)
	d.expect(attributes{"name": "g", "limit": 5}, true, "")
	d.expect(attributes{"name": "g"}, true, "")
	write := d.updates[0]
	if !slices.Equal(write.Changed, []string{"limit"}) || !write.Changes.Limit.IsNull() || !write.Changes.Name.IsUnknown() ||
		write.Prior.Limit.ValueInt64() != 5 || !write.Config.Colour.IsNull() || write.Planned.Colour.ValueString() != "red" || write.Current.Name != "g" {
		t.Errorf("Update got %+v", write)
	}
}

func TestWhatIsNotReturnedIsNeitherSentNorDrift(t *testing.T) {
	t.Parallel()
	d := newDriver(t)
	d.expect(attributes{"name": "g", "label": "one"}, true, "")
	d.expect(attributes{"name": "g", "label": "one"}, false, "")
	d.expect(attributes{"name": "g", "label": "two"}, true, "")
	if len(d.updates) > 0 {
		t.Errorf("sent %+v", d.updates)
	}
}

func TestOldStateGetsNewDefaultsWithoutDrift(t *testing.T) {
	t.Parallel()
	d := newDriver(t)
	workspace, err := d.client.CreateWorkspace(t.Context(), envaiclient.WorkspaceFields{Name: new("g")})
	require.NoError(d.t, err)
	d.open(0, attributes{"id": workspace.ID, "name": "g", "dropped_since": true})
	d.expect(attributes{"name": "g"}, false, "")
}

type misspeltHook struct{ gadgetKind }

func (misspeltHook) ModifyPlans(context.Context, *lifecycle.Change[gadget]) {}

type hookWithWrongSignature struct{ gadgetKind }

func (hookWithWrongSignature) ModifyPlan(*lifecycle.Change[gadget]) {}

func TestCheckNamesWhatDoesNotFit(t *testing.T) {
	t.Parallel()
	spoiled := func(change func(*lifecycle.Description)) gadgetKind { return gadgetKind{change: change} }
	for want, kind := range map[string]lifecycle.Kind[gadget, envaiclient.Workspace]{
		`the model has no field for "extra"`:    spoiled(func(d *lifecycle.Description) { d.Schema.Attributes["extra"] = schema.BoolAttribute{Optional: true} }),
		`the schema has no attribute "limit"`:   spoiled(func(d *lifecycle.Description) { delete(d.Schema.Attributes, "limit") }),
		`"colour" is a values.String`:           spoiled(func(d *lifecycle.Description) { d.Schema.Attributes["colour"] = schema.StringAttribute{Optional: true} }),
		`there is no string attribute "nmae"`:   spoiled(func(d *lifecycle.Description) { d.Name = "nmae" }),
		`there is no string attribute "limit"`:  spoiled(func(d *lifecycle.Description) { d.Identity = []string{"limit"} }),
		`RequiresReplace names "id"`:            spoiled(func(d *lifecycle.Description) { d.RequiresReplace = []string{"id"} }),
		`NotReturned names "lable"`:             spoiled(func(d *lifecycle.Description) { d.NotReturned = []string{"lable"} }),
		"the method ModifyPlans fits none of":   misspeltHook{},
		"the method ModifyPlan fits none of th": hookWithWrongSignature{},
	} {
		if err := lifecycle.New(&lifecycle.Engine{}, kind).Check(t.Context()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	if err := lifecycle.New(&lifecycle.Engine{}, gadgetKind{}).Check(t.Context()); err != nil {
		t.Error(err)
	}
}
