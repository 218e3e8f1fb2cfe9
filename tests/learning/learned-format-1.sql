BEGIN TRANSACTION;
CREATE TABLE choices (agent TEXT, name TEXT, choice TEXT, PRIMARY KEY (agent, name));
CREATE TABLE facts (id TEXT PRIMARY KEY, text TEXT, sessions INTEGER, seen REAL);
INSERT INTO "facts" VALUES('6a7ab7','`python` is not available; `python3` worked.',2,1798814589.00362);
CREATE TABLE forgotten (id TEXT PRIMARY KEY);
CREATE TABLE notices (tree TEXT, agent TEXT, text TEXT, told INTEGER, PRIMARY KEY (tree, agent, text));
CREATE TABLE rules (
            tree TEXT, agent TEXT, name TEXT, switch TEXT, file TEXT, tokens INTEGER,
            PRIMARY KEY (tree, agent, name));
CREATE TABLE sessions (
            agent TEXT, session TEXT, size INTEGER, started REAL, active REAL, context INTEGER,
            loaded TEXT, used TEXT, evidence TEXT, proposed TEXT, PRIMARY KEY (agent, session));
INSERT INTO "sessions" VALUES('claude','s1',5854,1.79881458876198601724e+09,1.79881458876198601724e+09,12000,'{"Bash": 452, "Workflow": 452}','["Bash"]','[[["command", "python", "python", "python3", ["a4d4b8b8"], false]], ["0531dd07", "2e3e978c", "788a4e2d", "a8cc619d"]]',NULL);
INSERT INTO "sessions" VALUES('claude','s2',5854,1798814589.00362,1798814589.00362,12000,'{"Bash": 452, "Workflow": 452}','["Bash"]','[[["command", "python", "python", "python3", ["a4d4b8b8"], false]], ["0531dd07", "2e3e978c", "788a4e2d", "a8cc619d"]]',NULL);
COMMIT;
PRAGMA user_version = 1;
