// Package actions defines the actions and the ephemeral resources. Both do something during a
// run and store nothing in the state.
package actions

import (
	"sync"

	"github.com/hashicorp/terraform-plugin-framework/action"
	"github.com/hashicorp/terraform-plugin-framework/ephemeral"

	"terraform-provider-envai/internal/session"
)

// All returns the actions.
func All(handle *session.Handle) []func() action.Action {
	return []func() action.Action{
		func() action.Action { return chatTurnAction{handle} },
		func() action.Action { return wikiSyncAction{handle} },
	}
}

// Ephemerals returns the ephemeral resources.
func Ephemerals(handle *session.Handle) []func() ephemeral.EphemeralResource {
	revocations := new(sync.Map)
	return []func() ephemeral.EphemeralResource{
		func() ephemeral.EphemeralResource { return ephemeralAPIKey{handle, revocations} },
		func() ephemeral.EphemeralResource { return chatTurnEphemeral{handle} },
	}
}
