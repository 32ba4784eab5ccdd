package datasources

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"

	"terraform-provider-envai/internal/inventory"
	"terraform-provider-envai/internal/rules"
	"terraform-provider-envai/internal/session"
	"terraform-provider-envai/internal/validators"
	"terraform-provider-envai/internal/values"
)

// kind gives two data sources for the API object T, whose model M has an id
// and a name: one that finds an object by either, and one that lists them all.
type kind[T, M any] struct {
	typeName string // without "envai_"
	noun     string
	note     string // ends both descriptions
	id       *regexp.Regexp
	// attributes are all computed, and include id and name.
	attributes attributes
	collection func(*inventory.Inventory) *inventory.Collection[T]
	model      func(T) M
	// idOf is set when the collection's key is not the id.
	idOf func(T) string
	// omit, if set, leaves objects out of the list.
	omit func(T) bool
}

func (k kind[T, M]) one(h *session.Handle) datasource.DataSource { return lookup[T, M]{k, h} }

// lookup is not a source, because it adds project_id to the attributes of M.
type lookup[T, M any] struct {
	kind[T, M]
	handle *session.Handle
}

func (l lookup[T, M]) Metadata(_ context.Context, req datasource.MetadataRequest, resp *datasource.MetadataResponse) {
	resp.TypeName = req.ProviderTypeName + "_" + l.typeName
}

func (l lookup[T, M]) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	arguments := maps.Clone(l.attributes)
	selectBy := func(name string, checks ...validator.String) {
		argument, _ := arguments[name].(schema.StringAttribute)
		argument.Optional, argument.Validators = true, checks
		arguments[name] = argument
	}
	selectBy("id", validators.IDOf("envai_"+l.typeName, l.id), stringvalidator.ExactlyOneOf(path.MatchRoot("name")))
	selectBy("name", validators.Check(rules.NotBlank))
	arguments["project_id"] = projectIDArgument()

	resp.Schema = schema.Schema{
		MarkdownDescription: strings.TrimSpace(fmt.Sprintf("Finds one %s by `id` or by `name`. No match, or more than one, is an error. %s", l.noun, l.note)),
		Attributes:          arguments,
	}
}

func (l lookup[T, M]) Read(ctx context.Context, req datasource.ReadRequest, resp *datasource.ReadResponse) {
	argument, value := selector(ctx, req.Config, &resp.Diagnostics)
	readInProject(ctx, l.handle, req, resp, fmt.Sprintf("Cannot read %s %q", l.noun, value), func(s *session.Session) error {
		object, err := l.find(ctx, l.collection(s.Inventory), argument, value)
		if errors.Is(err, inventory.ErrGone) {
			return fmt.Errorf("no %s has that %s. Check it, and check the project, which comes from project_id or the provider's key. "+
				"If this configuration creates the %[1]s, refer to that resource", l.noun, argument)
		} else if err != nil {
			return err
		}
		// The state starts as the configuration, and Terraform wants an argument back as it was written.
		found := l.model(object)
		for _, name := range values.Names[M]() {
			if name != argument {
				resp.Diagnostics.Append(resp.State.SetAttribute(ctx, path.Root(name), values.Get(&found, name))...)
			}
		}
		return nil
	})
}

// selector returns the one of id and name that a configuration sets.
func selector(ctx context.Context, config tfsdk.Config, diags *diag.Diagnostics) (argument, value string) {
	var id, name *string
	diags.Append(config.GetAttribute(ctx, path.Root("id"), &id)...)
	diags.Append(config.GetAttribute(ctx, path.Root("name"), &name)...)
	if id != nil {
		return "id", *id
	}
	return "name", *cmp.Or(name, new(""))
}

func (k kind[T, M]) find(ctx context.Context, collection *inventory.Collection[T], argument, value string) (none T, err error) {
	if argument == "name" {
		return collection.OneNamed(ctx, rules.CleanText(value))
	}
	if k.idOf == nil {
		return collection.Get(ctx, value)
	}
	all, err := collection.All(ctx)
	if err != nil {
		return none, err
	}
	if i := slices.IndexFunc(all, func(object T) bool { return strings.EqualFold(k.idOf(object), value) }); i >= 0 {
		return all[i], nil
	}
	return none, inventory.ErrGone
}

func (k kind[T, M]) all(h *session.Handle) datasource.DataSource { return listing[T, M]{k, h} }

// listing is not a source, because its one attribute's name varies with the kind.
type listing[T, M any] struct {
	kind[T, M]
	handle *session.Handle
}

func (l listing[T, M]) plural() string { return l.typeName + "s" }

func (l listing[T, M]) Metadata(_ context.Context, req datasource.MetadataRequest, resp *datasource.MetadataResponse) {
	resp.TypeName = req.ProviderTypeName + "_" + l.plural()
}

func (l listing[T, M]) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: strings.TrimSpace(fmt.Sprintf("Lists every %s of a project, whether Terraform manages it or not. %s", l.noun, l.note)),
		Attributes: attributes{
			"project_id": projectIDArgument(),
			l.plural():   objects(fmt.Sprintf("The %ss, ordered by name.", l.noun), l.attributes),
		},
	}
}

func (l listing[T, M]) Read(ctx context.Context, req datasource.ReadRequest, resp *datasource.ReadResponse) {
	readInProject(ctx, l.handle, req, resp, fmt.Sprintf("Cannot list %ss", l.noun), func(s *session.Session) error {
		all, err := l.collection(s.Inventory).All(ctx)
		if err != nil {
			return err
		}
		if l.omit != nil {
			all = slices.DeleteFunc(all, l.omit)
		}
		resp.Diagnostics.Append(resp.State.SetAttribute(ctx, path.Root(l.plural()), each(all, l.model))...)
		return nil
	})
}
