package values

import (
	"fmt"
	"reflect"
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
	index, ok := layoutOf[M]().indexes[name]
	if !ok {
		panic(fmt.Sprintf("%T has no attribute %q", model, name)) // a mistake in the provider, never in its input
	}
	return reflect.ValueOf(model).Elem().FieldByIndex(index)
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

// Copy copies the named attributes from src to dst.
func Copy[M any](dst, src *M, names ...string) {
	for _, name := range names {
		field(dst, name).Set(field(src, name))
	}
}

// DifferingAttributes lists those of the named attributes that are not the Same in both models.
func DifferingAttributes[M any](a, b *M, names []string) []string {
	var differing []string
	for _, name := range names {
		if !Same(Get(a, name), Get(b, name)) {
			differing = append(differing, name)
		}
	}
	return differing
}
