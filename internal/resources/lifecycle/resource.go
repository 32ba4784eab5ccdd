package lifecycle

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/hashicorp/terraform-plugin-framework/list"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-envai/internal/inventory"
	"terraform-provider-envai/internal/plaintext"
	"terraform-provider-envai/internal/session"
	"terraform-provider-envai/internal/values"
)

// Resource is a Kind, ready to serve.
type Resource interface {
	resource.ResourceWithValidateConfig
	resource.ResourceWithModifyPlan
	resource.ResourceWithIdentity
	resource.ResourceWithImportState
	list.ListResource

	// Listable reports whether to offer it to terraform query.
	Listable() bool
}

type managed[M, O any] struct {
	kind   Kind[M, O]
	handle *session.Handle

	arguments []string // what a configuration can set
	stored    []string // the arguments that the server holds
	computed  []string // what only the provider sets

	findings sync.Map // id to finding[M], from Read to ModifyPlan
	// provenOwner is set once a refresh has found an object, and so knows that
	// the credential belongs with this state.
	provenOwner atomic.Pointer[string]
}

// New builds the resource that kind describes.
func New[M, O any](handle *session.Handle, kind Kind[M, O]) Resource {
	r := &managed[M, O]{kind: kind, handle: handle}
	for _, name := range values.Names[M]() {
		if attribute := kind.Schema.Attributes[name]; !attribute.IsRequired() && !attribute.IsOptional() {
			r.computed = append(r.computed, name)
			continue
		}
		r.arguments = append(r.arguments, name)
		if !slices.Contains(kind.StateOnly, name) {
			r.stored = append(r.stored, name)
		}
	}
	return r
}

func (r *managed[M, O]) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = r.kind.TypeName
}

func (r *managed[M, O]) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = r.kind.Schema
}

func (r *managed[M, O]) ValidateConfig(ctx context.Context, req resource.ValidateConfigRequest, resp *resource.ValidateConfigResponse) {
	if r.kind.Validate == nil {
		return
	}
	if config, ok := r.decode(ctx, req.Config.Raw, &resp.Diagnostics); ok {
		r.kind.Validate(config, &resp.Diagnostics)
	}
}

func setText[M any](model *M, attribute, value string) {
	values.Set(model, attribute, types.StringValue(value))
}

func (r *managed[M, O]) keyAttribute() string { return r.kind.Identity[len(r.kind.Identity)-1] }

// locate finds an object that is in state, and tells the inventory that it is.
func (r *managed[M, O]) locate(s *session.Session, model *M) (collection *inventory.Collection[O], key string) {
	collection, key = r.kind.Collection(s.Inventory, model), values.GetString(model, r.keyAttribute())
	collection.Claim(key)
	return collection, key
}

// label names an object in a message: agent "researcher".
func (r *managed[M, O]) label(model *M) string {
	for _, attribute := range []string{"name", "path", "source", "id"} {
		if _, has := r.kind.Schema.Attributes[attribute]; has && values.GetString(model, attribute) != "" {
			return fmt.Sprintf("%s %q", r.kind.Noun, plaintext.Diagnostic(cleanName(model, attribute)))
		}
	}
	if r.kind.Name == "" || len(r.scope()) == 0 {
		return r.kind.Noun
	}
	// It has no id yet and nothing like a name.
	return fmt.Sprintf("%s with %s %q in %s", r.kind.Noun, r.kind.Name, values.GetString(model, r.kind.Name), values.GetString(model, r.scope()[0]))
}
