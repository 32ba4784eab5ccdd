// Package inventory caches the server's objects for one Terraform run. It keeps a list for each
// kind of object, and updates it with the run's own writes. Reads through it need only a few
// requests for a whole refresh. Writes through it are applied at most once.
package inventory

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"

	"terraform-provider-envai/internal/envaiclient"
)

// Inventory is safe for concurrent use.
type Inventory struct {
	Workspaces *Collection[envaiclient.Workspace]
	Tools      *Collection[envaiclient.Tool]
	Agents     *Collection[envaiclient.Agent]
	Teams      *Collection[envaiclient.Team]
	APIKeys    *Collection[envaiclient.APIKey]
	Skills     *Collection[envaiclient.Skill]

	client      *envaiclient.Client
	chats       collections[envaiclient.Chat]
	files       collections[File]
	wikiSources collections[envaiclient.WikiSource]

	keyLimitRefusal atomic.Pointer[error]
	temporaryKeys   temporaryKeys
	catalog         catalog
}

// New returns an inventory that has read nothing yet.
func New(client *envaiclient.Client) *Inventory {
	i := &Inventory{
		client: client,
		Workspaces: newCollection(endpoints[envaiclient.Workspace]{
			list: client.ListWorkspaces, get: client.GetWorkspace,
			key:  func(w envaiclient.Workspace) string { return w.ID },
			name: func(w envaiclient.Workspace) string { return w.Name },
		}),
		Tools: newCollection(endpoints[envaiclient.Tool]{
			list: client.ListTools, get: client.GetTool, uniqueNames: true,
			key:  func(t envaiclient.Tool) string { return t.Name },
			name: func(t envaiclient.Tool) string { return t.Name },
		}),
		Agents: newCollection(endpoints[envaiclient.Agent]{
			list: client.ListAgents, get: client.GetAgent, uniqueNames: true,
			key:  func(a envaiclient.Agent) string { return a.ID },
			name: func(a envaiclient.Agent) string { return a.Name },
		}),
		Teams: newCollection(endpoints[envaiclient.Team]{
			list: client.ListTeams, get: client.GetTeam, uniqueNames: true,
			key:  func(t envaiclient.Team) string { return t.ID },
			name: func(t envaiclient.Team) string { return t.Name },
		}),
		APIKeys: newCollection(endpoints[envaiclient.APIKey]{
			list:  client.ListAPIKeys,
			key:   func(k envaiclient.APIKey) string { return k.ID },
			name:  func(k envaiclient.APIKey) string { return k.Name },
			ended: func(k envaiclient.APIKey) bool { return k.RevokedAt != nil },
		}),
		Skills: newCollection(endpoints[envaiclient.Skill]{
			list: client.ListSkills, get: client.GetSkill, uniqueNames: true,
			key:  func(s envaiclient.Skill) string { return s.ID },
			name: func(s envaiclient.Skill) string { return s.Name },
		}),
	}
	i.Workspaces.confirmReachable = confirmedByList(i, i.Workspaces)
	i.Tools.confirmReachable = confirmedByList(i, i.Tools)
	i.Agents.confirmReachable = confirmedByList(i, i.Agents)
	i.Teams.confirmReachable = confirmedByList(i, i.Teams)
	i.APIKeys.confirmReachable = confirmedByList(i, i.APIKeys)
	i.Skills.confirmReachable = confirmedByList(i, i.Skills)
	return i
}

// Chats returns a workspace's chats. Chats have no name, so a lost create is matched by team id.
func (i *Inventory) Chats(workspaceID string) *Collection[envaiclient.Chat] {
	return i.chats.of(workspaceID, endpoints[envaiclient.Chat]{
		list: func(ctx context.Context) ([]envaiclient.Chat, error) { return i.client.ListChats(ctx, workspaceID) },
		get: func(ctx context.Context, id string) (envaiclient.Chat, error) {
			return i.client.GetChat(ctx, workspaceID, id)
		},
		key:  func(c envaiclient.Chat) string { return c.ID },
		name: func(c envaiclient.Chat) string { return c.TeamID },

		confirmReachable: i.confirmedInWorkspace(workspaceID, func(ctx context.Context) error {
			return i.Chats(workspaceID).ensureListed(ctx, 0)
		}),
	})
}

// File is a text file in a workspace.
type File struct {
	WorkspaceID, Path, Content string
}

// Files returns a workspace's files, by path. A directory listing has neither
// text nor a hash, so each file costs one request.
func (i *Inventory) Files(workspaceID string) *Collection[File] {
	path := func(f File) string { return f.Path }
	return i.files.of(workspaceID, endpoints[File]{
		key: path, name: path, uniqueNames: true, confirmReachable: i.confirmedByRootDirectory(workspaceID),
		get: func(ctx context.Context, path string) (File, error) {
			file, err := i.client.GetFile(ctx, workspaceID, path)
			if err == nil && file.IsDir() {
				err = fmt.Errorf("%q %w; remove it there, or use another path. If the state has this file, run `terraform state rm` too", path, ErrIsDirectory)
			}
			return File{WorkspaceID: workspaceID, Path: path, Content: file.Content}, err
		},
	})
}

// WikiSources returns a workspace's wiki sources. The API has no list of them.
func (i *Inventory) WikiSources(workspaceID string) *Collection[envaiclient.WikiSource] {
	id := func(s envaiclient.WikiSource) string { return s.FileID }
	return i.wikiSources.of(workspaceID, endpoints[envaiclient.WikiSource]{
		key: id, name: id, ended: envaiclient.WikiSource.Withdrawn, confirmReachable: i.confirmedByRootDirectory(workspaceID),
		get: func(ctx context.Context, id string) (envaiclient.WikiSource, error) {
			return i.client.GetWikiSource(ctx, workspaceID, id)
		},
	})
}

// collections has a collection for each parent, such as a workspace or a company.
type collections[T any] struct {
	mu       sync.Mutex
	byParent map[string]*Collection[T]
}

func (c *collections[T]) of(parentID string, api endpoints[T]) *Collection[T] {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.byParent == nil {
		c.byParent = map[string]*Collection[T]{}
	}
	if c.byParent[parentID] == nil {
		c.byParent[parentID] = newCollection(api)
	}
	return c.byParent[parentID]
}
