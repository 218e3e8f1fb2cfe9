from tests.installers.conftest import snapshot


def test_the_folder_is_rewritten_alike_and_hidden_from_git(project, cli):
    assert "claude plugin install tokendiet@tokendiet" in cli("package", "market")
    first = snapshot(project.root)
    cli("package", "market")
    assert snapshot(project.root) == first
    assert project.git("status", "--porcelain") == ""


def test_a_folder_of_the_users_is_refused(project, cli):
    before = snapshot(project.write({"mine/.gitignore": "x\n"}).root)
    assert "holds other files" in cli("package", "mine", code=1)
    assert snapshot(project.root) == before
