package sandbox

import (
	"maps"
	"slices"
	"time"
)

const maxUsageDays = 90

// projectUsage reports the project's turns, an item to a day.
func (s *Server) projectUsage(c *call, p *project) (*reply, error) {
	to, err := c.queryTime("to", time.DateOnly, s.now().Truncate(day))
	if err != nil {
		return nil, err
	}
	from, err := c.queryTime("from", time.DateOnly, to.Add(-29*day))
	if err != nil {
		return nil, err
	}
	if from.After(to) || to.Sub(from) >= maxUsageDays*day {
		return nil, invalid("from", "The window must be from 1 to 90 days.")
	}
	keyID := c.URL.Query().Get("api_key_id")
	if _, ok := s.keys.byID(p, keyID); keyID != "" && !ok {
		return nil, notFound("Key")
	}

	byDate := groupTurns(p.turns, func(t *turn) string { return t.createdAt.Format(time.DateOnly) })
	var dates []string
	for d := from; !d.After(to); d = d.Add(day) {
		date := d.Format(time.DateOnly)
		byDate[date] = slices.DeleteFunc(byDate[date], func(t *turn) bool { return keyID != "" && t.keyID != keyID })
		if len(byDate[date]) > 0 || !s.quirks.IdleDaysOmitted {
			dates = append(dates, date)
		}
	}
	if s.quirks.ShuffleLists { // The order has to hold from one page to the next.
		slices.Reverse(dates)
	}
	return page(c, dates, defaultPageSize, func(date string) fields { return dayView(date, byDate[date]) })
}

func groupTurns(turns []*turn, by func(*turn) string) map[string][]*turn {
	groups := map[string][]*turn{}
	for _, t := range turns {
		groups[by(t)] = append(groups[by(t)], t)
	}
	return groups
}

func dayView(date string, turns []*turn) fields {
	byKey := groupTurns(turns, func(t *turn) string { return t.keyID })
	view := spendView(turns)
	view["date"], view["by_project"] = date, nil
	view["by_api_key"] = views(slices.Sorted(maps.Keys(byKey)), func(id string) fields {
		spend := spendView(byKey[id])
		spend["api_key_id"], spend["unknown_currency_observations"] = id, 0
		return spend
	})
	view["media"] = fields{
		"totals": []fields{}, "by_api_key": []fields{},
		"priced_observations": 0, "unknown_observations": 0, "unknown_currency_observations": 0,
	}
	return view
}

// spendView counts an unknown cost, and does not price it.
func spendView(turns []*turn) fields {
	var usd float64
	unknown := 0
	for _, t := range turns {
		if cost := t.cost(); cost != nil {
			usd += *cost
		} else {
			unknown++
		}
	}
	totals := []fields{}
	if unknown < len(turns) {
		totals = append(totals, money(usd))
	}
	return fields{
		"totals": totals, "invocation_count": len(turns), "completion_count": len(turns),
		"unknown_invocations": unknown, "not_submitted_invocations": 0,
	}
}
