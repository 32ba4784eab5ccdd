package tfplan

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"
)

// Plan is what a plan says of the resources and outputs.
type Plan struct {
	// Resources are the managed resource instances, in the plan's order.
	Resources []*Resource
	// DataSources are the data source instances that have been read.
	DataSources []*Resource
	// ChangedOutputs are the names of the root outputs that would change, sorted.
	ChangedOutputs []string
	// Variables are the values of the root module's variables.
	Variables map[string]any

	// compared has the addresses of the resources that the plan looked at. The others are only in the state.
	compared []string
}

// Resource is one resource instance. Its values are decoded JSON, with numbers
// as json.Number.
type Resource struct {
	Address string
	// Module is the address of its module instance, and empty in the root module.
	Module     string
	Type, Name string
	// Key is its for_each key (a string), its count index (a json.Number) or nil.
	Key any
	// DeposedKey is set for an old object that a failed replacement left at the same address.
	DeposedKey string

	// State is what the state held before the refresh. Server is what the
	// refresh found, and Planned is what an apply would leave. Each is nil
	// where there is no object.
	State, Server, Planned map[string]any

	Actions tfjson.Actions
	// Importing and Moving are true when an import or moved block is not applied yet.
	Importing, Moving bool
	// Skipped is true of a resource that -target kept out of the plan, so that only its state is known.
	Skipped bool
	// ReplacedFor names the attributes that force a replacement.
	ReplacedFor []string

	unknown, sensitive map[string]bool
	allSensitive       bool
}

// Parse reads the output of `show -json` for a saved plan.
func Parse(document []byte) (*Plan, error) {
	// A whole tfjson.Plan would decode every prompt twice more, in the configuration and the planned values.
	var raw struct {
		FormatVersion   string                          `json:"format_version"`
		Variables       map[string]*tfjson.PlanVariable `json:"variables"`
		ResourceDrift   []*tfjson.ResourceChange        `json:"resource_drift"`
		ResourceChanges []*tfjson.ResourceChange        `json:"resource_changes"`
		OutputChanges   map[string]*tfjson.Change       `json:"output_changes"`
		PriorState      struct {
			Values *tfjson.StateValues `json:"values"`
		} `json:"prior_state"`
	}
	decoder := json.NewDecoder(bytes.NewReader(document))
	decoder.UseNumber()
	err := decoder.Decode(&raw)
	if err == nil {
		err = (&tfjson.Plan{FormatVersion: raw.FormatVersion}).Validate()
	}
	if err != nil {
		return nil, fmt.Errorf("the plan cannot be read: %w", err)
	}

	plan := &Plan{Variables: map[string]any{}}
	for _, change := range slices.Concat(raw.ResourceChanges, raw.ResourceDrift) {
		plan.compared = append(plan.compared, change.Address)
	}
	drifted := map[[2]string]*tfjson.Change{}
	for _, drift := range raw.ResourceDrift {
		drifted[[2]string{drift.Address, drift.DeposedKey}] = drift.Change
	}
	for _, change := range raw.ResourceChanges {
		if change.Mode == tfjson.ManagedResourceMode {
			plan.Resources = append(plan.Resources, newResource(change, drifted[[2]string{change.Address, change.DeposedKey}]))
		}
	}
	if raw.PriorState.Values != nil {
		plan.addPriorState(raw.PriorState.Values.RootModule)
	}
	for _, name := range slices.Sorted(maps.Keys(raw.OutputChanges)) {
		if !raw.OutputChanges[name].Actions.NoOp() {
			plan.ChangedOutputs = append(plan.ChangedOutputs, name)
		}
	}
	for name, variable := range raw.Variables {
		plan.Variables[name] = variable.Value
	}
	return plan, nil
}

func newResource(change *tfjson.ResourceChange, drift *tfjson.Change) *Resource {
	r := &Resource{
		Address: change.Address, Module: change.ModuleAddress, Type: change.Type, Name: change.Name, Key: change.Index,
		DeposedKey: change.DeposedKey,
		Actions:    change.Change.Actions,
		Importing:  change.Change.Importing != nil,
		Moving:     change.PreviousAddress != "" && change.PreviousAddress != change.Address,
		unknown:    map[string]bool{}, sensitive: map[string]bool{},
	}
	r.Server, _ = change.Change.Before.(map[string]any)
	r.Planned, _ = change.Change.After.(map[string]any)
	r.State = r.Server
	addMarked(r.unknown, change.Change.AfterUnknown)

	masks := []any{change.Change.BeforeSensitive, change.Change.AfterSensitive}
	if drift != nil {
		r.State, _ = drift.Before.(map[string]any)
		masks = append(masks, drift.BeforeSensitive, drift.AfterSensitive)
	}
	for _, mask := range masks {
		r.allSensitive = r.allSensitive || mask == true
		addMarked(r.sensitive, mask)
	}
	for _, path := range change.Change.ReplacePaths {
		if steps, _ := path.([]any); len(steps) > 0 {
			r.ReplacedFor = append(r.ReplacedFor, fmt.Sprint(steps[0]))
		}
	}
	return r
}

// addMarked adds the attributes that have a true anywhere in their part of a mask.
func addMarked(names map[string]bool, mask any) {
	attributes, _ := mask.(map[string]any)
	for name, part := range attributes {
		if hasTrue(part) {
			names[name] = true
		}
	}
}

func hasTrue(mask any) bool {
	switch mask := mask.(type) {
	case map[string]any:
		return slices.ContainsFunc(slices.Collect(maps.Values(mask)), hasTrue)
	case []any:
		return slices.ContainsFunc(mask, hasTrue)
	}
	return mask == true
}

// addPriorState adds the data sources, and the resources that -target kept out of the plan.
func (p *Plan) addPriorState(root *tfjson.StateModule) {
	planned := map[string]bool{}
	for _, resource := range p.Resources {
		planned[resource.Address] = true
	}
	var add func(*tfjson.StateModule)
	add = func(module *tfjson.StateModule) {
		for _, stored := range module.Resources {
			resource := &Resource{
				Address: stored.Address, Module: module.Address, Type: stored.Type, Name: stored.Name, Key: stored.Index,
				State: stored.AttributeValues, Server: stored.AttributeValues, Planned: stored.AttributeValues,
				Actions: tfjson.Actions{tfjson.ActionNoop}, Skipped: stored.Mode == tfjson.ManagedResourceMode,
			}
			if stored.Mode == tfjson.DataResourceMode {
				p.DataSources = append(p.DataSources, resource)
			} else if !planned[stored.Address] {
				p.Resources = append(p.Resources, resource)
			}
		}
		for _, child := range module.ChildModules {
			add(child)
		}
	}
	if root != nil {
		add(root)
	}
}

// IsEnvai reports whether the resource is one of this provider's.
func (r *Resource) IsEnvai() bool { return strings.HasPrefix(r.Type, "envai_") }

// DeletedOutside reports whether the refresh found the object gone, and an apply would create it again.
func (r *Resource) DeletedOutside() bool {
	return r.State != nil && r.Server == nil && r.Planned != nil
}

// IsUnknown reports whether any part of an attribute is known only after apply.
func (r *Resource) IsUnknown(name string) bool { return r.unknown[name] }

// IsSensitive reports whether any part of an attribute is, or was, sensitive.
func (r *Resource) IsSensitive(name string) bool { return r.allSensitive || r.sensitive[name] }

// Drifted reports whether the refresh changed an attribute.
func (r *Resource) Drifted(name string) bool {
	return !reflect.DeepEqual(r.State[name], r.Server[name])
}

// Writes reports whether an apply would change an attribute of the existing
// object. Of an object that it destroys, only the outside changes count.
func (r *Resource) Writes(name string) bool {
	if r.Actions.Delete() {
		return r.Server != nil && slices.Contains(r.Stored(), name) && r.Drifted(name)
	}
	return r.Server != nil && r.Planned != nil && (r.unknown[name] || !reflect.DeepEqual(r.Server[name], r.Planned[name]))
}

// Written returns the sorted names of the attributes for which Writes is true.
func (r *Resource) Written() []string {
	if r.Actions.NoOp() {
		return nil
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(r.Server)), func(name string) bool { return !r.Writes(name) })
}

// Edited reports whether the configuration has a known value for an attribute
// that is not the one in state.
func (r *Resource) Edited(name string) bool {
	return !r.unknown[name] && !r.Kind(name).Same(r.Planned[name], r.State[name])
}
