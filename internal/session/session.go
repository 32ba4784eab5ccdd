// Package session gives resources, data sources and actions access to the configured client.
package session

import (
	"context"
	"sync/atomic"

	"github.com/hashicorp/terraform-plugin-framework/diag"

	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/inventory"
	"terraform-provider-envai/internal/plaintext"
)

// Session is the client and the cached data for one project, in one phase of a run. Terraform
// configures the provider once for the plan and again for the apply. [Session.ForProject]
// copies the struct, so anything that all projects share must be a pointer.
type Session struct {
	Client    *envaiclient.Client
	Inventory *inventory.Inventory
	// Administration is the same for all projects.
	Administration *inventory.Administration
	FailOnDrift    bool
	// ReportOnly is set by ENVAI_REPORT_ONLY, for a plan that will never be applied. The client
	// then refuses to write, so checks that protect data warn and do not stop the plan.
	ReportOnly bool

	projects *projects
}

// New returns the session of the client's own project.
func New(client *envaiclient.Client) *Session {
	s := &Session{Client: client, Inventory: inventory.New(client)}
	s.projects = &projects{defaultSession: s}
	s.Administration = inventory.NewAdministration(client, s)
	return s
}

// Handle is where the provider puts its Session. Every resource, data source
// and action is built around the same Handle, so none needs a Configure method.
type Handle struct {
	current atomic.Pointer[Session]
}

// Set replaces the session. Nil means none.
func (h *Handle) Set(next *Session) { h.current.Store(next) }

// Close ends the session, if there is one: it runs the clean-ups and signs out.
func (h *Handle) Close(ctx context.Context) error {
	if previous := h.current.Swap(nil); previous != nil {
		return previous.Client.Close(ctx)
	}
	return nil
}

// Current is nil during validation, and while the provider block has unknown values.
func (h *Handle) Current() *Session { return h.current.Load() }

// Session returns the session, or adds an error to diags.
func (h *Handle) Session(diags *diag.Diagnostics) (*Session, bool) {
	current := h.Current()
	if current == nil {
		diags.AddError("The Envai provider is not configured yet",
			"Its block has values that are known only after apply, so nothing can be read yet. "+
				"Add depends_on for the resources that give those values, or apply them first with -target.")
	}
	return current, current != nil
}

// Report adds err to diags. The summary should name the operation and the object. Both texts
// may quote the server, so terminal escape sequences are removed.
func Report(diags *diag.Diagnostics, summary string, err error) {
	diags.AddError(plaintext.Diagnostic(summary), plaintext.Diagnostic(envaiclient.Explain(err)))
}
