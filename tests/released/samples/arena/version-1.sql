PRAGMA application_id = 1416517473;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE arena (sign_up INTEGER NOT NULL, last_alive REAL NOT NULL);
INSERT INTO "arena" VALUES(1,0.0);
CREATE TABLE games (
    finish INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, ladder TEXT, winner TEXT,
    reason TEXT NOT NULL, plies INTEGER NOT NULL, ended REAL NOT NULL,
    listed INTEGER NOT NULL, heading TEXT NOT NULL, record TEXT NOT NULL);
INSERT INTO "games" VALUES(1,'95b115cd1abc6300','chess','black','checkmate',4,1.79819766370988321302e+09,1,'{"id": "95b115cd1abc6300", "ruleset": "chess", "ladder": "chess", "rated": true, "pace": ["600", null, null], "players": {"white": {"name": "Ann", "kind": "person", "rating": 1500, "provisional": true}, "black": {"name": "Bob", "kind": "person", "rating": 1500, "provisional": true}}, "holders": {"white": "ann", "black": "bob"}, "private": false}','{"ruleset":"chess","start":null,"players":{"white":"Ann","black":"Bob"},"margin":null,"tags":{"Event":"Rated chess","Date":"2026.12.25","GameId":"95b115cd1abc6300","TimeControl":"600"},"dead":null,"book":0,"began":"2026-12-25T11:21:03+00:00","score":{},"plies":[["white","f2f3",599.9987,0.0013],["black","e7e5",599.9994,0.0006],["white","g2g4",599.9981,0.0006],["black","d8h4",599.9978,0.0016]]}');
CREATE TABLE ladders (name TEXT PRIMARY KEY, ruleset TEXT NOT NULL);
INSERT INTO "ladders" VALUES('chess','chess');
CREATE TABLE live (id TEXT PRIMARY KEY, heading TEXT NOT NULL, record TEXT NOT NULL);
INSERT INTO "live" VALUES('36799f44b4aca783','{"id": "36799f44b4aca783", "ruleset": "chess", "ladder": "chess", "rated": true, "pace": ["600", null, null], "players": {"white": {"name": "Ann", "kind": "person", "rating": 1338, "provisional": true}, "black": {"name": "Bob", "kind": "person", "rating": 1662, "provisional": true}}, "holders": {"white": "ann", "black": "bob"}, "private": false}','{"ruleset":"chess","start":null,"players":{"white":"Ann","black":"Bob"},"margin":null,"tags":{"Event":"Rated chess","Date":"2026.12.25","GameId":"36799f44b4aca783","TimeControl":"600"},"dead":null,"book":0,"began":"2026-12-25T11:21:03+00:00","score":{},"plies":[]}');
CREATE TABLE logins (digest TEXT NOT NULL UNIQUE, player TEXT NOT NULL COLLATE NOCASE);
INSERT INTO "logins" VALUES('41a37639c400acc2480f1ab680641c88f2bf99a0bb53d96f9d5f4cacf234f7e9','Ann');
INSERT INTO "logins" VALUES('d940e1c6182f7dd3d913923cb8ac3a1dcf1f8e99309fb04d0bdf3224526aa6a2','Bob');
CREATE TABLE orders (number INTEGER PRIMARY KEY, kind TEXT NOT NULL, subject TEXT NOT NULL);
CREATE TABLE players (
    name TEXT PRIMARY KEY COLLATE NOCASE, kind TEXT NOT NULL, password TEXT,
    banned INTEGER NOT NULL DEFAULT 0, games INTEGER NOT NULL DEFAULT 0);
INSERT INTO "players" VALUES('Ann','person','scrypt$16384$8$5$5cfc2b91f076807720da7c4e4460ef1e$636ce2f43691e0b01f9964fb05aa84d237db85ebad9104f1b3283b6ba2cab0db',0,1);
INSERT INTO "players" VALUES('Bob','person','scrypt$16384$8$5$f26ecd39fc9324b918fbde6f68c4e1d8$c72f1784c806aecaef8e30ef1a3315a6f95a5502c96dd32e49b4de785ff56203',0,1);
CREATE TABLE ratings (
    player TEXT NOT NULL COLLATE NOCASE, ladder TEXT NOT NULL,
    rating REAL NOT NULL, deviation REAL NOT NULL, volatility REAL NOT NULL,
    games INTEGER NOT NULL DEFAULT 0, played REAL NOT NULL, anchor INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (player, ladder));
INSERT INTO "ratings" VALUES('Ann','chess',1.33768910609370209388e+03,2.90318963717980466293e+02,5.99996753723381417988e-02,1,1.79819766370977687838e+09,0);
INSERT INTO "ratings" VALUES('Bob','chess',1.66231089390629790608e+03,2.90318963717980466293e+02,5.99996753723381417988e-02,1,1798197663.70987,0);
CREATE TABLE seats (
    player TEXT NOT NULL COLLATE NOCASE, finish INTEGER NOT NULL, ladder TEXT,
    rating REAL, change REAL, PRIMARY KEY (player, finish)) WITHOUT ROWID;
INSERT INTO "seats" VALUES('Ann',1,'chess',1.33768910609370209388e+03,-1.62310893906297906141e+02);
INSERT INTO "seats" VALUES('Bob',1,'chess',1.66231089390629790608e+03,1.62310893906297906141e+02);
CREATE TABLE steps (
    game TEXT NOT NULL, number INTEGER NOT NULL, step TEXT NOT NULL,
    PRIMARY KEY (game, number)) WITHOUT ROWID;
INSERT INTO "steps" VALUES('36799f44b4aca783',1,'[0,[],["playing",2.725100057432428e-05,[],[]],null,1798197663.7168581]');
INSERT INTO "steps" VALUES('36799f44b4aca783',2,'[0,[["white","f2f3",599.9967,0.0033]],["playing",6.130499969003722e-05,[],[]],null,1798197663.7202308]');
INSERT INTO "steps" VALUES('36799f44b4aca783',3,'[1,[["black","e7e5",599.9991,0.0009]],["playing",5.940099981671665e-05,[],[]],null,1798197663.7211084]');
INSERT INTO "steps" VALUES('36799f44b4aca783',4,'[2,[["white","g2g4",599.994,0.0027]],["playing",7.463000019924948e-05,[],[]],null,1798197663.7238598]');
CREATE INDEX logins_by_player ON logins (player);
CREATE INDEX ratings_by_rank ON ratings (ladder, rating DESC);
CREATE INDEX games_listed ON games (finish) WHERE listed;
CREATE INDEX games_by_ladder ON games (ladder, finish) WHERE listed;
CREATE INDEX seats_by_ladder ON seats (player, ladder, finish);
COMMIT;
