package datasources

import (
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
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"

	"terraform-provider-envai/internal/inventory"
	"terraform-provider-envai/internal/rules"
	"terraform-provider-envai/internal/session"
	"terraform-provider-envai/internal/validators"
	"terraform-provider-envai/internal/values"
)

// kind defines two data sources for the API object T: one that finds an object by id or name,
// and one that lists all objects. The model M must have an id and a name.
type kind[T, M any] struct {
	typeName string // without "envai_"
	noun     string
	note     string // is appended to both descriptions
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

func (k kind[T, M]) one(h *session.Handle) datasource.DataSource {
	arguments := maps.Clone(k.attributes)
	selectBy := func(name string, checks ...validator.String) {
		argument, _ := arguments[name].(schema.StringAttribute)
		argument.Optional, argument.Validators = true, checks
		arguments[name] = argument
	}
	selectBy("id", validators.IDOf("envai_"+k.typeName, k.id), stringvalidator.ExactlyOneOf(path.MatchRoot("name")))
	selectBy("name", validators.Check(rules.NotBlank))
	arguments["project_id"] = projectIDArgument()

	return source[M]{
		handle:      h,
		name:        k.typeName,
		description: fmt.Sprintf("Finds one %s by `id` or by `name`. No match, or more than one, is an error.%s", k.noun, k.note),
		attributes:  arguments,
		subject: func(config M) string {
			_, value := selector(&config)
			return fmt.Sprintf("%s %q", k.noun, value)
		},
		read: k.readOne,
	}
}

// selector returns which of id and name the configuration sets, and its value.
func selector[M any](config *M) (argument, value string) {
	argument = "id"
	if values.Get(config, argument).IsNull() {
		argument = "name"
	}
	return argument, values.GetString(config, argument)
}

func (k kind[T, M]) readOne(ctx context.Context, s *session.Session, model *M) error {
	argument, value := selector(model)
	object, err := k.find(ctx, k.collection(s.Inventory), argument, value)
	if errors.Is(err, inventory.ErrGone) {
		return fmt.Errorf("no %s has that %s. Check it, and check the project, which comes from project_id or the provider's key. "+
			"If this configuration creates the %[1]s, refer to that resource", k.noun, argument)
	} else if err != nil {
		return err
	}
	found := k.model(object)
	values.Copy(&found, model, argument, "project_id") // Terraform requires arguments to be returned as configured.
	*model = found
	return nil
}

func (k kind[T, M]) find(ctx context.Context, collection *inventory.Collection[T], argument, value string) (none T, err error) {
	if argument == "name" {
		return collection.GetByName(ctx, rules.CleanText(value))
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

// listing is the data source that lists all objects of a kind. It cannot use source, because
// the name of its list attribute differs for each kind.
type listing[T, M any] struct {
	kind[T, M]
	handle *session.Handle
}

func (l listing[T, M]) plural() string { return l.typeName + "s" }

func (l listing[T, M]) Metadata(_ context.Context, req datasource.MetadataRequest, resp *datasource.MetadataResponse) {
	resp.TypeName = req.ProviderTypeName + "_" + l.plural()
}

func (l listing[T, M]) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	items := maps.Clone(l.attributes)
	items["project_id"] = computedString(fmt.Sprintf("The project that the %s is in.", l.noun))
	resp.Schema = schema.Schema{
		MarkdownDescription: fmt.Sprintf("Lists every %s of a project, whether Terraform manages it or not.%s", l.noun, l.note),
		Attributes: attributes{
			"project_id": projectIDArgument(),
			l.plural():   computedObjects(fmt.Sprintf("The %ss, ordered by name.", l.noun), items),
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
		project, err := s.ProjectID(ctx)
		listed := mapSlice(all, l.model)
		for i := range listed {
			values.Set(&listed[i], "project_id", project)
		}
		resp.Diagnostics.Append(resp.State.SetAttribute(ctx, path.Root(l.plural()), listed)...)
		return err
	})
}
