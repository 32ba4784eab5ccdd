package inventory

import (
	"context"
	"errors"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
)

type thing struct{ id, name string }

// things serves a fixed list and counts the calls.
type things struct {
	all         []thing
	listErr     error
	duringList  func()
	lists, gets atomic.Int64
}

func (f *things) collection() *Collection[thing] {
	return newCollection(endpoints[thing]{
		list: func(context.Context) ([]thing, error) {
			f.lists.Add(1)
			if f.duringList != nil {
				f.duringList()
			}
			return f.all, f.listErr
		},
		get: func(_ context.Context, id string) (thing, error) {
			f.gets.Add(1)
			return thing{id, "read directly"}, nil
		},
		key:  func(t thing) string { return t.id },
		name: func(t thing) string { return t.name },
	})
}

func getMany(ctx context.Context, c *Collection[thing], count int) (failures int64) {
	var failed atomic.Int64
	var group sync.WaitGroup
	for i := range count {
		group.Go(func() {
			if _, err := c.Get(ctx, strconv.Itoa(i)); err != nil {
				failed.Add(1)
			}
		})
	}
	group.Wait()
	return failed.Load()
}

func TestManyReadsShareOneList(t *testing.T) {
	t.Parallel()
	server := &things{}
	for i := range 200 {
		server.all = append(server.all, thing{id: strconv.Itoa(i)})
	}
	if failures := getMany(t.Context(), server.collection(), 200); failures != 0 || server.lists.Load() != 1 || server.gets.Load() > maxDirectReads {
		t.Errorf("%d failures, %d lists and %d direct reads", failures, server.lists.Load(), server.gets.Load())
	}
}

func TestAFailedListIsNotAskedForAgainByEachObject(t *testing.T) {
	t.Parallel()
	server := &things{listErr: errors.New("outage")}
	if failures := getMany(t.Context(), server.collection(), 200); failures != 200-maxDirectReads || server.lists.Load() != 1 {
		t.Errorf("%d failures and %d lists", failures, server.lists.Load())
	}
}

func TestAbsenceFromTheListIsConfirmedDirectly(t *testing.T) {
	t.Parallel()
	c := (&things{}).collection()
	c.directReads = maxDirectReads
	if got, err := c.Get(t.Context(), "unlisted"); err != nil || got.name != "read directly" {
		t.Errorf("Get = %v, %v", got, err)
	}
}

func TestASlowListDoesNotUndoAWrite(t *testing.T) {
	t.Parallel()
	server := &things{all: []thing{{"kept", "old"}, {"deleted", "old"}}}
	c := server.collection()
	server.duringList = func() {
		_, updateErr := c.Update(t.Context(), "kept", Write[thing]{
			Send: func(context.Context) (thing, error) { return thing{"kept", "new"}, nil },
		})
		if err := errors.Join(updateErr, c.Delete(t.Context(), "deleted", func(context.Context) error { return nil })); err != nil {
			t.Error(err)
		}
	}

	if all, err := c.All(t.Context()); err != nil || len(all) != 1 || all[0] != (thing{"kept", "new"}) {
		t.Errorf("All = %v, %v", all, err)
	}
	if keys, _ := c.keysNamed(t.Context(), "old", 0); len(keys) != 0 {
		t.Errorf("the old name still leads to %v", keys)
	}
}

func TestAWriteIsNotStartedAfterCancellationNorCutShortByIt(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancel(t.Context())
	c, sent := (&things{}).collection(), 0
	write := Write[thing]{Name: "a", Send: func(ctx context.Context) (thing, error) {
		sent++
		cancel()
		return thing{"1", "a"}, ctx.Err()
	}}
	if _, err := c.Create(ctx, write); err != nil {
		t.Errorf("the write in flight failed: %v", err)
	}
	if _, err := c.Create(ctx, write); !errors.Is(err, context.Canceled) || sent != 1 {
		t.Errorf("after cancellation: %v, with %d writes", err, sent)
	}
}
