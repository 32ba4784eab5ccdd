package values

import (
	"reflect"
	"slices"
	"sync"

	"github.com/hashicorp/terraform-plugin-framework/attr"
)

// A model is a struct whose fields are attr.Values with tfsdk tags, or other
// models embedded. These functions reach its fields by attribute name, so that
// one lifecycle can serve every resource.

var layouts sync.Map // reflect.Type to *layout

type layout struct {
	names   []string
	indexes map[string][]int
}

func layoutOf[M any]() *layout {
	model := reflect.TypeFor[M]()
	cached, _ := layouts.Load(model)
	if known, ok := cached.(*layout); ok {
		return known
	}
	fresh := &layout{indexes: map[string][]int{}}
	for _, field := range reflect.VisibleFields(model) {
		if name := field.Tag.Get("tfsdk"); name != "" {
			fresh.names = append(fresh.names, name)
			fresh.indexes[name] = field.Index
		}
	}
	layouts.Store(model, fresh)
	return fresh
}

// Names lists a model's attributes in field order. The caller must not change it.
func Names[M any]() []string { return layoutOf[M]().names }

func field[M any](model *M, name string) reflect.Value {
	return reflect.ValueOf(model).Elem().FieldByIndex(layoutOf[M]().indexes[name])
}

// Get returns one attribute of a model.
func Get[M any](model *M, name string) attr.Value {
	value, _ := reflect.TypeAssert[attr.Value](field(model, name))
	return value
}

// GetString returns a string attribute of any form, or "" if it is not known.
func GetString[M any](model *M, name string) string {
	if value, ok := Get(model, name).(interface{ ValueString() string }); ok {
		return value.ValueString()
	}
	return ""
}

// Set replaces one attribute of a model.
func Set[M any](model *M, name string, value attr.Value) {
	field(model, name).Set(reflect.ValueOf(value))
}

// Copy gives to the named attributes of from.
func Copy[M any](to, from *M, names ...string) {
	for _, name := range names {
		field(to, name).Set(field(from, name))
	}
}

// Unheld lists those of the named attributes where stored does not hold what
// was written. A null in stored is something the server cannot give back, and
// is passed over.
func Unheld[M any](written, stored *M, names []string) []string {
	var unheld []string
	for _, name := range names {
		if value := Get(stored, name); !value.IsNull() && !Holds(Get(written, name), value) {
			unheld = append(unheld, name)
		}
	}
	return unheld
}

// Identical reports whether two models are exactly equal.
func Identical[M any](a, b *M) bool {
	return !slices.ContainsFunc(Names[M](), func(name string) bool { return !Get(a, name).Equal(Get(b, name)) })
}
