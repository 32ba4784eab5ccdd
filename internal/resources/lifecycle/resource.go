package lifecycle

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/list"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-envai/internal/inventory"
	"terraform-provider-envai/internal/plaintext"
	"terraform-provider-envai/internal/rules"
	"terraform-provider-envai/internal/session"
	"terraform-provider-envai/internal/values"
)

// Engine is what the resources of one provider instance share.
type Engine struct {
	Handle *session.Handle

	mu      sync.Mutex
	session *session.Session
	plan    *Plan
	// protectors has the kinds that implement Protector, by type name.
	protectors sync.Map
}

// Plan returns what has been planned since the provider was last configured.
func (e *Engine) Plan() *Plan {
	e.mu.Lock()
	defer e.mu.Unlock()
	if current := e.Handle.Current(); e.plan == nil || current != e.session {
		e.session, e.plan = current, &Plan{}
	}
	return e.plan
}

// beginRefresh starts a new Plan if the last one has been applied. Terraform usually starts a
// process for each plan, but `terraform test` keeps a test file's provider for all its runs.
func (e *Engine) beginRefresh() {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.plan != nil && e.session == e.Handle.Current() && e.plan.isBeingApplied.Load() {
		e.plan = &Plan{followsApply: true}
	}
}

// Resource is the framework resource that New builds from a Kind.
type Resource interface {
	resource.ResourceWithValidateConfig
	resource.ResourceWithModifyPlan
	resource.ResourceWithIdentity
	resource.ResourceWithImportState
	resource.ResourceWithUpgradeState
	list.ListResource

	// Listable reports whether to offer it to terraform query.
	Listable() bool
	// Check verifies that the kind's model, schema, description and methods fit together.
	Check(context.Context) error
}

// managed implements Resource for the kind with the model M and the API object O.
type managed[M, O any] struct {
	engine      *Engine
	kind        Kind[M, O]
	description Description
	location    location

	types     map[string]attr.Type
	arguments []string // what a configuration can set
	computed  []string // what only the provider sets

	// confirmedOwner is set when a refresh finds an object in the provider's project. That confirms
	// that the credential is the right one for this state.
	confirmedOwner atomic.Pointer[string]
}

// New builds the resource for a kind.
func New[M, O any](engine *Engine, kind Kind[M, O]) Resource {
	r := &managed[M, O]{engine: engine, kind: kind, description: kind.Describe()}
	if r.location = locationOf[M](r.description); r.location == inProject {
		r.description = withProjectID(r.description)
	}
	r.types = r.description.Schema.Type().(attr.TypeWithAttributeTypes).AttributeTypes()
	for _, name := range values.Names[M]() {
		attribute, isAttribute := r.description.Schema.Attributes[name] // or else it is a block
		if isAttribute && !attribute.IsRequired() && !attribute.IsOptional() {
			r.computed = append(r.computed, name)
		} else {
			r.arguments = append(r.arguments, name)
		}
	}
	if _, ok := kind.(Protector[M]); ok {
		engine.protectors.Store(r.description.TypeName, r)
	}
	return r
}

func (r *managed[M, O]) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = r.description.TypeName
}

func (r *managed[M, O]) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = r.description.Schema
}

func (r *managed[M, O]) ValidateConfig(ctx context.Context, req resource.ValidateConfigRequest, resp *resource.ValidateConfigResponse) {
	validator, ok := r.kind.(ConfigValidator[M])
	if !ok {
		return
	}
	if config, ok := r.decode(ctx, req.Config.Raw, &resp.Diagnostics); ok {
		validator.ValidateConfig(config, &resp.Diagnostics)
	}
}

// managedArguments lists the arguments of an object that are written to the server and read back.
func (r *managed[M, O]) managedArguments(model *M) []string {
	arguments := without(r.arguments, r.description.NotReturned)
	if partly, ok := r.kind.(PartlyManaged[M]); ok {
		unmanaged := partly.UnmanagedArguments(model)
		mustExist[M](unmanaged...)
		return without(arguments, unmanaged)
	}
	return arguments
}

func without(names, unwanted []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return slices.Contains(unwanted, name) })
}

func idOf[M any](model *M) string { return values.GetString(model, "id") }

func setString[M any](model *M, attribute, value string) {
	values.Set(model, attribute, types.StringValue(value))
}

func (r *managed[M, O]) keyOf(model *M) string {
	return r.normalizeKey(values.GetString(model, r.description.Identity[len(r.description.Identity)-1]))
}

func (r *managed[M, O]) normalizeKey(key string) string {
	if r.description.NormalizeKey == nil {
		return key
	}
	return r.description.NormalizeKey(key)
}

// nameOf returns an object's name as the server will have it, or "" if the kind has no names.
func (r *managed[M, O]) nameOf(model *M) string {
	if r.description.Name == "" {
		return ""
	}
	return r.normalizeKey(rules.CleanText(values.GetString(model, r.description.Name)))
}

// locate returns the collection and key of an object that is in the state, and marks the
// object as managed in that collection.
func (r *managed[M, O]) locate(s *session.Session, model *M) (collection *inventory.Collection[O], key string) {
	collection, key = r.kind.Collection(s, model), r.keyOf(model)
	collection.MarkInState(key)
	return collection, key
}

// label names an object in a message, as in: agent "researcher".
func (r *managed[M, O]) label(model *M) string {
	kind := r.description
	text := rules.CleanText(values.GetString(model, cmp.Or(kind.Label, kind.Name, "id")))
	if text = cmp.Or(text, idOf(model)); text != "" {
		return fmt.Sprintf("%s %q", kind.Noun, plaintext.Diagnostic(text))
	}
	if kind.Name == "" || len(r.parentAttributes()) == 0 {
		return kind.Noun
	}
	// The kind is labelled by id, but this object has no id yet.
	return fmt.Sprintf("%s with %s %q in %s", kind.Noun, kind.Name, r.nameOf(model), values.GetString(model, r.parentAttributes()[0]))
}
