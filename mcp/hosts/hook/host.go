package hook

import "code-timeline/mcp/hosts"

// HostNamed returns the dialect of the host with a name, or the zero one.
func HostNamed(name string) hosts.Dialect {
	return hosts.FindDialect(func(d hosts.Dialect) bool { return d.Name == name })
}

// senderOf returns the host that sent an event. That is the named one, unless the event shows that another host has run its hook.
func senderOf(p *payload, named string) hosts.Dialect {
	fields := map[string]string{"cursor_version": p.CursorVersion, "sessionId": p.CamelSessionID}
	if d := hosts.FindDialect(func(d hosts.Dialect) bool { return fields[d.OwnField] != "" }); d.Name != "" {
		return d
	}
	return HostNamed(named)
}
