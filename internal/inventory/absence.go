package inventory

import (
	"context"
	"errors"
	"sync"

	"terraform-provider-envai/internal/envaiclient"
)

// This file decides when a 404 means that an object was deleted. Envai gives the same answer for an
// unknown route and an unknown object, and a proxy may misdirect all routes or only some.

// ConfirmReachable is called after a 404, and returns an error unless the API
// and the project answer a new request. Concurrent callers share that request.
func (i *Inventory) ConfirmReachable(ctx context.Context) error {
	if err := i.Workspaces.ensureListed(ctx, i.Workspaces.nextSequence()); err != nil && !envaiclient.IsTooLarge(err) {
		return unprovenAbsence("the project cannot be read either", err)
	}
	return nil
}

// ConfirmFilesReachable is ConfirmReachable for a 404 about a file of this workspace.
func (i *Inventory) ConfirmFilesReachable(ctx context.Context, workspaceID string) error {
	return i.Files(workspaceID).confirmReachable(ctx)
}

// unprovenAbsence does not wrap the cause, so that it is not mistaken for the object's own 404.
func unprovenAbsence(reason string, cause error) error {
	return errors.New("the server answered 404, but that does not prove that the object is gone, because " + reason + ". " +
		"Check base_url, and any proxy in between.\n\n" + envaiclient.Explain(cause))
}

// confirmedByList is like ConfirmReachable, but also requires the collection's list
// to have answered once in this run.
func confirmedByList[T any](i *Inventory, c *Collection[T]) func(context.Context) error {
	return func(ctx context.Context) error {
		if err := i.ConfirmReachable(ctx); err != nil {
			return err
		}
		if err := c.ensureListed(ctx, 0); envaiclient.IsNotFound(err) {
			return unprovenAbsence("the list of such objects is not found either", err)
		}
		return nil
	}
}

// confirmedInWorkspace is like ConfirmReachable, but also requires list to have
// answered once in this run, unless the workspace is gone.
func (i *Inventory) confirmedInWorkspace(workspaceID string, list func(context.Context) error) func(context.Context) error {
	var (
		mu       sync.Mutex
		answered bool
	)
	listOnce := func(ctx context.Context) (err error) {
		mu.Lock()
		defer mu.Unlock()
		if !answered {
			err = list(ctx)
			answered = err == nil
		}
		return err
	}
	return func(ctx context.Context) error {
		if err := i.ConfirmReachable(ctx); err != nil {
			return err
		}
		listErr := listOnce(ctx)
		if !envaiclient.IsNotFound(listErr) {
			return nil
		}
		switch _, err := i.Workspaces.Fetch(ctx, workspaceID); {
		case errors.Is(err, ErrGone):
			return nil
		case err != nil:
			return err
		}
		return unprovenAbsence("its workspace exists and cannot be listed either", listErr)
	}
}

func (i *Inventory) confirmedByRootDirectory(workspaceID string) func(context.Context) error {
	return i.confirmedInWorkspace(workspaceID, func(ctx context.Context) error {
		_, err := i.client.GetFile(ctx, workspaceID, "/")
		return err
	})
}
