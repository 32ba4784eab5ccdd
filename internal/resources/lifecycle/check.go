package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/types/basetypes"

	"terraform-provider-envai/internal/values"
)

func (r *managed[M, O]) Check(ctx context.Context) error {
	if err := r.checkModel(ctx); err != nil {
		return fmt.Errorf("%s: %w", r.description.TypeName, err)
	}
	if err := errors.Join(r.checkDescription(ctx), r.checkMethods()); err != nil {
		return fmt.Errorf("%s: %w", r.description.TypeName, err)
	}
	return nil
}

// checkModel compares the model's fields with the schema's attributes and blocks.
func (r *managed[M, O]) checkModel(ctx context.Context) error {
	var errs []error
	for _, name := range without(slices.Sorted(maps.Keys(r.types)), values.Names[M]()) {
		errs = append(errs, fmt.Errorf("the model has no field for %q", name))
	}
	for _, name := range values.Names[M]() {
		schemaType, ok := r.types[name]
		if !ok {
			errs = append(errs, fmt.Errorf("the schema has no attribute %q", name))
		} else if got, want := reflect.TypeOf(values.Get(new(M), name)), reflect.TypeOf(schemaType.ValueType(ctx)); got != want {
			errs = append(errs, fmt.Errorf("%q is a %v in the model and a %v in the schema", name, got, want))
		}
	}
	return errors.Join(errs...)
}

// checkDescription verifies that every attribute named in the description exists and has the
// right role.
func (r *managed[M, O]) checkDescription(ctx context.Context) error {
	kind := r.description
	var errs []error
	if kind.Noun == "" || len(kind.Identity) == 0 {
		errs = append(errs, errors.New("the description needs a Noun and an Identity"))
	}
	for _, name := range slices.Concat([]string{"id"}, kind.Identity, without([]string{kind.Name, kind.Label}, []string{""})) {
		if _, isString := r.types[name].(basetypes.StringTypable); !isString {
			errs = append(errs, fmt.Errorf("there is no string attribute %q", name))
		}
	}
	for _, name := range without(kind.RequiresReplace, r.arguments) {
		errs = append(errs, fmt.Errorf("RequiresReplace names %q, which is not an argument", name))
	}
	for _, name := range without(kind.UpdatedComputed, r.computed) {
		errs = append(errs, fmt.Errorf("UpdatedComputed names %q, which is not a computed attribute", name))
	}
	for _, name := range without(kind.NotReturned, values.Names[M]()) {
		errs = append(errs, fmt.Errorf("NotReturned names %q, which is not an attribute", name))
	}
	if _, updates := r.kind.(Updater[M, O]); !updates {
		for _, name := range without(r.arguments, slices.Concat(kind.RequiresReplace, kind.NotReturned)) {
			errs = append(errs, fmt.Errorf("%q can change in place, but the kind has no Update", name))
		}
	}
	for _, problem := range kind.Schema.ValidateImplementation(ctx).Errors() {
		errs = append(errs, errors.New(problem.Detail()))
	}
	return errors.Join(errs...)
}

// checkMethods finds a hook with a wrong name or signature, which the engine would never call.
func (r *managed[M, O]) checkMethods() error {
	var errs []error
	_, creates := r.kind.(Creator[M, O])
	if _, createsOnce := r.kind.(CustomCreator[M, O]); creates == createsOnce {
		errs = append(errs, errors.New("the kind must have either Create or CustomCreate"))
	}

	kind, called := reflect.TypeOf(r.kind), map[string]bool{}
	for _, hook := range interfaces[M, O]() {
		for method := range hook.Methods() {
			called[method.Name] = called[method.Name] || kind.Implements(hook)
		}
	}
	for method := range kind.Methods() {
		if !called[method.Name] {
			errs = append(errs, fmt.Errorf("the method %s fits none of the engine's interfaces", method.Name))
		}
	}
	return errors.Join(errs...)
}

func interfaces[M, O any]() []reflect.Type {
	return []reflect.Type{
		reflect.TypeFor[Kind[M, O]](),
		reflect.TypeFor[Creator[M, O]](),
		reflect.TypeFor[CustomCreator[M, O]](),
		reflect.TypeFor[Updater[M, O]](),
		reflect.TypeFor[ConfigValidator[M]](),
		reflect.TypeFor[PlanModifier[M]](),
		reflect.TypeFor[PlanChecker[M]](),
		reflect.TypeFor[DeleteChecker[M]](),
		reflect.TypeFor[ReplacementChecker[M]](),
		reflect.TypeFor[ExtraReader[M, O]](),
		reflect.TypeFor[RevocationObserver[M]](),
		reflect.TypeFor[Prefetcher[M]](),
		reflect.TypeFor[RefreshObserver[M]](),
		reflect.TypeFor[KeyOnlyChecker[M]](),
		reflect.TypeFor[CreateFinisher[M]](),
		reflect.TypeFor[DeleteGuard[M, O]](),
		reflect.TypeFor[Protector[M]](),
		reflect.TypeFor[SuccessorDescriber[M]](),
		reflect.TypeFor[SideEffectFilter[M]](),
		reflect.TypeFor[PartlyManaged[M]](),
		reflect.TypeFor[TakeoverChecker[M, O]](),
		reflect.TypeFor[DriftReporter[M]](),
		reflect.TypeFor[Referable[M]](),
		reflect.TypeFor[Expiring[M]](),
		reflect.TypeFor[Retainable[M]](),
		reflect.TypeFor[ImportFiller[M, O]](),
		reflect.TypeFor[Lister[O]](),
	}
}
