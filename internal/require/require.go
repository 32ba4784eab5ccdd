// Package require has the assertions that the tests share. Each stops the test when it fails.
package require

import (
	"errors"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// NoError stops the test if any of the errors is not nil.
func NoError(t testing.TB, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

// OK returns a call's result, or stops the test on its error: require.OK(call())(t).
func OK[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		NoError(t, err)
		return value
	}
}

// Equal stops the test, with a diff, unless got equals want.
func Equal[T any](t testing.TB, want, got T, options ...cmp.Option) {
	t.Helper()
	if diff := cmp.Diff(want, got, options...); diff != "" {
		t.Fatalf("-want +got:\n%s", diff)
	}
}
