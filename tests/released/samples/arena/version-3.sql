PRAGMA application_id = 1416517473;
PRAGMA user_version = 3;
BEGIN TRANSACTION;
CREATE TABLE arena (sign_up INTEGER NOT NULL, last_alive REAL NOT NULL);
INSERT INTO "arena" VALUES(1,0.0);
CREATE TABLE bot_logs (
    bot TEXT NOT NULL COLLATE NOCASE, game TEXT NOT NULL, version INTEGER NOT NULL,
    result TEXT NOT NULL, cause TEXT, log TEXT NOT NULL);
CREATE TABLE bots (
    name TEXT PRIMARY KEY COLLATE NOCASE, owner TEXT NOT NULL COLLATE NOCASE,
    version INTEGER NOT NULL DEFAULT 0, last_version INTEGER NOT NULL DEFAULT 0, fingerprint TEXT);
CREATE TABLE games (
    finish INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, ladder TEXT, winner TEXT,
    reason TEXT NOT NULL, plies INTEGER NOT NULL, ended REAL NOT NULL,
    listed INTEGER NOT NULL, heading TEXT NOT NULL, record TEXT NOT NULL);
INSERT INTO "games" VALUES(1,'8ab651bd9afb9a6a','chess','black','checkmate',4,1.79886975817110872271e+09,1,'{"id": "8ab651bd9afb9a6a", "ruleset": "chess", "ladder": "chess", "rated": true, "pace": ["600", null, null], "players": {"white": {"name": "Ann", "kind": "person", "rating": 1500, "provisional": true}, "black": {"name": "Bob", "kind": "person", "rating": 1500, "provisional": true}}, "holders": {"white": "ann", "black": "bob"}, "private": false}','{"ruleset":"chess","start":null,"players":{"white":"Ann","black":"Bob"},"margin":null,"tags":{"Event":"Rated chess","Date":"2027.01.02","GameId":"8ab651bd9afb9a6a","TimeControl":"600"},"dead":null,"book":0,"began":"2027-01-02T06:02:38+00:00","score":{},"plies":[["white","f2f3",599.9963,0.0037],["black","e7e5",599.9976,0.0024],["white","g2g4",599.9946,0.0017],["black","d8h4",599.9948,0.0028]]}');
CREATE TABLE ladders (name TEXT PRIMARY KEY, ruleset TEXT NOT NULL);
INSERT INTO "ladders" VALUES('chess','chess');
CREATE TABLE live (id TEXT PRIMARY KEY, heading TEXT NOT NULL, record TEXT NOT NULL);
INSERT INTO "live" VALUES('a39acb74e25cd8b5','{"id": "a39acb74e25cd8b5", "ruleset": "chess", "ladder": "chess", "rated": true, "pace": ["600", null, null], "players": {"white": {"name": "Ann", "kind": "person", "rating": 1338, "provisional": true}, "black": {"name": "Bob", "kind": "person", "rating": 1662, "provisional": true}}, "holders": {"white": "ann", "black": "bob"}, "private": false}','{"ruleset":"chess","start":null,"players":{"white":"Ann","black":"Bob"},"margin":null,"tags":{"Event":"Rated chess","Date":"2027.01.02","GameId":"a39acb74e25cd8b5","TimeControl":"600"},"dead":null,"book":0,"began":"2027-01-02T06:02:38+00:00","score":{},"plies":[]}');
CREATE TABLE logins (digest TEXT NOT NULL UNIQUE, player TEXT NOT NULL COLLATE NOCASE);
INSERT INTO "logins" VALUES('d9dfe913310ee5ac70f5d098943006a4eaeebb4b14312b59cf4c5779a8c7597b','Ann');
INSERT INTO "logins" VALUES('c2840943b2cdc4342dfae2013f3b84febdf3924f170e6180c202c066a2753b70','Bob');
CREATE TABLE orders (number INTEGER PRIMARY KEY, kind TEXT NOT NULL, subject TEXT NOT NULL);
CREATE TABLE players (
    name TEXT PRIMARY KEY COLLATE NOCASE, kind TEXT NOT NULL, password TEXT,
    banned INTEGER NOT NULL DEFAULT 0, games INTEGER NOT NULL DEFAULT 0);
INSERT INTO "players" VALUES('Ann','person','scrypt$16384$8$5$369460d9ea6ca8031d1f5501f5aa6b0a$c9e8ae7135cfad485a5d99a5fb0f4b0fcb2c2b15c56c16140f357952e3d73386',0,1);
INSERT INTO "players" VALUES('Bob','person','scrypt$16384$8$5$029b0e5a76c70225ca8b2a8f5524f66f$026a3efd659a6088f2188a7e682eac028e8b06272d89e074159d11cb7602d21c',0,1);
CREATE TABLE ratings (
    player TEXT NOT NULL COLLATE NOCASE, ladder TEXT NOT NULL,
    rating REAL NOT NULL, deviation REAL NOT NULL, volatility REAL NOT NULL,
    games INTEGER NOT NULL DEFAULT 0, played REAL NOT NULL, anchor INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (player, ladder));
INSERT INTO "ratings" VALUES('Ann','chess',1.33778799852965448737e+03,2.90230507782238646543e+02,5.99996753723381417988e-02,1,1.79886975817110872271e+09,0);
INSERT INTO "ratings" VALUES('Bob','chess',1.66221200147034551264e+03,2.90230507782238646543e+02,5.99996753723381417988e-02,1,1.79886975817110872271e+09,0);
CREATE TABLE results (
    ladder TEXT NOT NULL, finish INTEGER NOT NULL, player TEXT NOT NULL COLLATE NOCASE,
    score REAL NOT NULL, ended REAL NOT NULL, version INTEGER NOT NULL,
    rating REAL NOT NULL, deviation REAL NOT NULL, volatility REAL NOT NULL, change REAL NOT NULL,
    PRIMARY KEY (ladder, finish, player)) WITHOUT ROWID;
INSERT INTO "results" VALUES('chess',1,'Ann',0.0,1.79886975817110872271e+09,0,1.33778799852965448737e+03,2.90230507782238646543e+02,5.99996753723381417988e-02,-1.62212001470345512643e+02);
INSERT INTO "results" VALUES('chess',1,'Bob',1.0,1.79886975817110872271e+09,0,1.66221200147034551264e+03,2.90230507782238646543e+02,5.99996753723381417988e-02,1.62212001470345512643e+02);
CREATE TABLE seats (
    player TEXT NOT NULL COLLATE NOCASE, finish INTEGER NOT NULL, ladder TEXT,
    PRIMARY KEY (player, finish)) WITHOUT ROWID;
INSERT INTO "seats" VALUES('Ann',1,'chess');
INSERT INTO "seats" VALUES('Bob',1,'chess');
CREATE TABLE seeks (id TEXT PRIMARY KEY, seek TEXT NOT NULL, absence REAL NOT NULL);
INSERT INTO "seeks" VALUES('21a05a7bb1fa4d54','["{\"id\": \"21a05a7bb1fa4d54\", \"ruleset\": \"chess\", \"ladder\": null, \"rated\": false, \"pace\": [null, null, null], \"players\": {}, \"holders\": {}, \"private\": true}", ["bob", "Bob", "person"], null, null, null]',0.0);
CREATE TABLE stale (ladder TEXT PRIMARY KEY, finish INTEGER NOT NULL);
CREATE TABLE steps (game TEXT NOT NULL, number INTEGER PRIMARY KEY, step TEXT NOT NULL);
INSERT INTO "steps" VALUES('a39acb74e25cd8b5',1,'[0,[],["playing",1.4962000022933353e-05,[],[]],null,1798869758.1793272]');
INSERT INTO "steps" VALUES('a39acb74e25cd8b5',2,'[0,[["white","f2f3",599.9986,0.0014]],["playing",0.00018641999986357405,[],[]],null,1798869758.1809096]');
INSERT INTO "steps" VALUES('a39acb74e25cd8b5',3,'[1,[["black","e7e5",599.9992,0.0008]],["playing",7.951900033731363e-05,[],[]],null,1798869758.181621]');
INSERT INTO "steps" VALUES('a39acb74e25cd8b5',4,'[2,[["white","g2g4",599.9936,0.005]],["playing",0.0001063899999280693,[],[]],null,1798869758.1866827]');
CREATE TABLE uploads (
    id TEXT NOT NULL UNIQUE, bot TEXT NOT NULL COLLATE NOCASE, file TEXT NOT NULL,
    received REAL NOT NULL, state TEXT NOT NULL, size INTEGER NOT NULL,
    version INTEGER, build TEXT, cause TEXT, log TEXT);
CREATE INDEX logins_by_player ON logins (player);
CREATE INDEX ratings_by_rank ON ratings (ladder, rating DESC);
CREATE INDEX games_listed ON games (finish) WHERE listed;
CREATE INDEX games_by_ladder ON games (ladder, finish) WHERE listed;
CREATE INDEX results_by_player ON results (player, ladder, version, finish);
CREATE INDEX seats_by_ladder ON seats (player, ladder, finish);
CREATE INDEX anchors ON ratings (ladder) WHERE anchor;
CREATE INDEX players_banned ON players (name) WHERE banned;
CREATE INDEX bots_by_owner ON bots (owner);
CREATE INDEX uploads_by_bot ON uploads (bot);
CREATE INDEX uploads_on_disk ON uploads (bot, size) WHERE size;
CREATE INDEX bot_logs_by_bot ON bot_logs (bot);
COMMIT;
