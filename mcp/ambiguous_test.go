package mcp

import "testing"

// newShopWithTwoReadmes has an agent that was started in api/, and an edited README.md at the root.
func newShopWithTwoReadmes(t *testing.T) *shop {
	s := newShop(t)
	s.repo.Write("README.md", "Shop\n")
	s.repo.Write("api/README.md", "API\n")
	s.repo.Write("api/main.go", "package main\n")
	s.repo.Commit("Add the READMEs")
	s.repo.Write("README.md", "The shop\n")
	s.agent = connect(t, s.startedIn(s.repo.Path("api")))
	return s
}

func TestANameThatFitsTwoEditedFilesIsRefused(t *testing.T) {
	for name, change := range map[string]func(*shop){
		"edited":  func(s *shop) { s.repo.Write("api/README.md", "The API\n") },
		"deleted": func(s *shop) { s.repo.Remove("api/README.md") },
	} {
		t.Run(name, func(t *testing.T) {
			s := newShopWithTwoReadmes(t)
			change(s)
			root, api := s.repo.Path("README.md"), s.repo.Path("api/README.md")
			s.refused("add_change", changeTo("README.md"), root, api)
			s.refused("add_change", changeTo("./README.md"), root, api)
			withRoots(t, s.startedIn(t.TempDir()), "", s.repo.Path("api")).refused("add_change", changeTo("README.md"), root, api)
			s.wantTitles()

			id := s.id("propose_change", aProposal)
			s.call("decide_proposal", with(on(id), `"decision":"accept"`))
			s.refused("mark_applied", with(on(id), `"files":["README.md"]`), root, api)

			s.call("add_change", changeTo(api), `"file":"api/README.md"`)
			s.call("add_change", changeTo("README.md"), `"file":"README.md"`)
		})
	}
}

func TestNamesStillCountFromTheRootWhenThereIsNoDoubt(t *testing.T) {
	s := newShopWithTwoReadmes(t)
	s.call("add_change", changeTo("README.md"), `"file":"README.md"`)

	s.repo.Write("README.md", "Our shop\n")
	s.repo.Write("api/README.md", "Our API\n")
	s.call("add_change", changeTo("README.md", "api/README.md"), `"file":"README.md"`, `"file":"api/README.md"`)
}
