package inventory

import (
	"context"
	"sync"

	"terraform-provider-envai/internal/envaiclient"
)

type catalog struct {
	start  sync.Once
	done   chan struct{}
	models envaiclient.Catalog
	err    error
}

// PrefetchModels starts to read the model catalog, once for the run.
func (i *Inventory) PrefetchModels(ctx context.Context) {
	i.catalog.start.Do(func() {
		i.catalog.done = make(chan struct{})
		go func() {
			defer close(i.catalog.done)
			// The first caller may return before the reply comes, and later callers still need it.
			i.catalog.models, i.catalog.err = i.client.ListModels(context.WithoutCancel(ctx))
		}()
	})
}

// Models returns the model catalog.
func (i *Inventory) Models(ctx context.Context) (envaiclient.Catalog, error) {
	i.PrefetchModels(ctx)
	select {
	case <-i.catalog.done:
		return i.catalog.models, i.catalog.err
	case <-ctx.Done():
		return envaiclient.Catalog{}, ctx.Err()
	}
}
