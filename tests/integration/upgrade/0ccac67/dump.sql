CREATE TABLE IF NOT EXISTS stocks (
    id BIGINT NOT NULL AUTO_INCREMENT PRIMARY KEY,
    available BIGINT NOT NULL DEFAULT 0,
    held BIGINT NOT NULL DEFAULT 0,
    sold BIGINT NOT NULL DEFAULT 0,
    taken BIGINT NOT NULL DEFAULT 0,
    version BIGINT NOT NULL DEFAULT 0,
    ledger_sequence BIGINT NOT NULL DEFAULT 0,
    ledger_balance BIGINT NOT NULL DEFAULT 0,
    active BOOL NOT NULL,
    starts_at BIGINT,
    ends_at BIGINT,
    customer_limit BIGINT,
    CONSTRAINT stocks_never_negative CHECK (available >= 0 AND held >= 0 AND sold >= 0)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4;

CREATE TABLE IF NOT EXISTS products (
    sku VARCHAR(64) CHARACTER SET ascii COLLATE ascii_general_ci NOT NULL PRIMARY KEY,
    stock_id BIGINT NOT NULL UNIQUE,
    name VARCHAR(200) NOT NULL,
    price BIGINT NOT NULL,
    hold_seconds BIGINT NOT NULL,
    payment_seconds BIGINT,
    created_at BIGINT NOT NULL
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4;

CREATE TABLE IF NOT EXISTS requests (
    id BINARY(16) NOT NULL PRIMARY KEY,
    kind ENUM('order', 'hold', 'claim') NOT NULL,
    customer_id VARBINARY(128) NOT NULL,
    request_key BINARY(24) NOT NULL,
    fingerprint BINARY(16) NOT NULL,
    details BLOB NOT NULL,
    status ENUM('pending', 'rejected', 'confirmed', 'paid', 'refunded', 'cancelled', 'expired',
                'held', 'ordered', 'released', 'issued', 'revoked') NOT NULL DEFAULT 'pending',
    reason VARBINARY(32),
    version BIGINT NOT NULL DEFAULT 1,
    updated_at BIGINT NOT NULL DEFAULT 0,
    settled_at BIGINT NOT NULL DEFAULT 0,
    expires_at BIGINT NOT NULL DEFAULT 0,
    code BINARY(16) NOT NULL DEFAULT '',
    paid_at BIGINT,
    payment_reference VARCHAR(255),
    restocked BOOL NOT NULL DEFAULT FALSE,
    UNIQUE KEY by_key (request_key),
    KEY by_status (status, kind)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4;

CREATE TABLE IF NOT EXISTS request_lines (
    stock_id BIGINT NOT NULL,
    request_id BINARY(16) NOT NULL,
    quantity INT NOT NULL,
    PRIMARY KEY (stock_id, request_id)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4;

CREATE TABLE IF NOT EXISTS ledger (
    stock_id BIGINT NOT NULL,
    sequence BIGINT NOT NULL,
    kind ENUM('increase', 'decrease', 'order', 'hold', 'checkout', 'release', 'expire', 'cancel', 'refund',
              'correction', 'claim', 'revoke') NOT NULL,
    delta BIGINT NOT NULL,
    balance BIGINT NOT NULL,
    held_delta INT NOT NULL,
    sold_delta INT NOT NULL,
    reference BINARY(16),
    created_at BIGINT NOT NULL,
    note VARCHAR(500),
    PRIMARY KEY (stock_id, sequence)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4;

CREATE TABLE IF NOT EXISTS customer_units (
    stock_id BIGINT NOT NULL,
    customer_id VARBINARY(128) NOT NULL,
    units BIGINT NOT NULL,
    PRIMARY KEY (stock_id, customer_id)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4;

CREATE TABLE IF NOT EXISTS deadlines (
    expires_at BIGINT NOT NULL,
    request_id BINARY(16) NOT NULL,
    PRIMARY KEY (expires_at, request_id)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4;

CREATE TABLE IF NOT EXISTS checkouts (
    hold_id BINARY(16) NOT NULL,
    order_id BINARY(16) NOT NULL,
    PRIMARY KEY (hold_id, order_id)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4;

CREATE TABLE IF NOT EXISTS adjustments (
    key_hash BINARY(16) NOT NULL PRIMARY KEY,
    fingerprint BINARY(16) NOT NULL
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4;

CREATE TABLE IF NOT EXISTS customers (
    id VARBINARY(128) NOT NULL PRIMARY KEY,
    email VARBINARY(254) UNIQUE,
    phone VARCHAR(32),
    status ENUM('active', 'blocked') NOT NULL,
    created_at BIGINT NOT NULL,
    updated_at BIGINT NOT NULL,
    KEY by_status (status)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4;

CREATE TABLE IF NOT EXISTS campaigns (
    id BINARY(16) NOT NULL PRIMARY KEY,
    stock_id BIGINT NOT NULL UNIQUE,
    name VARCHAR(200) NOT NULL,
    quota BIGINT NOT NULL,
    invitation_required BOOL NOT NULL,
    discount BLOB,
    pool ENUM('none', 'generating', 'ready') NOT NULL,
    opened BOOL NOT NULL,
    KEY by_pool (pool)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4;

CREATE TABLE IF NOT EXISTS codes (
    stock_id BIGINT NOT NULL,
    position BIGINT NOT NULL,
    code BINARY(16) NOT NULL UNIQUE,
    PRIMARY KEY (stock_id, position)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4;

CREATE TABLE IF NOT EXISTS coupons (
    stock_id BIGINT NOT NULL,
    customer_id VARBINARY(128) NOT NULL,
    code BINARY(16) NOT NULL UNIQUE,
    claim_id BINARY(16) NOT NULL,
    issued_at BIGINT NOT NULL,
    revoked_at BIGINT,
    redeemed_at BIGINT,
    order_id BINARY(16),
    reference VARCHAR(255),
    PRIMARY KEY (stock_id, customer_id)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4;

CREATE TABLE IF NOT EXISTS duplicate_claims (
    stock_id BIGINT NOT NULL PRIMARY KEY,
    blocked BIGINT NOT NULL
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4;

CREATE TABLE IF NOT EXISTS invitations (
    id BINARY(16) NOT NULL PRIMARY KEY,
    stock_id BIGINT NOT NULL,
    customer_id VARBINARY(128) NOT NULL,
    expires_at BIGINT NOT NULL,
    clicked_at BIGINT,
    consumed_at BIGINT,
    latest BOOL DEFAULT TRUE,
    UNIQUE KEY one_live (stock_id, customer_id, latest),
    KEY by_stock (stock_id)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4;

CREATE TABLE IF NOT EXISTS invitation_runs (
    stock_id BIGINT NOT NULL PRIMARY KEY,
    status ENUM('running', 'done') NOT NULL,
    expires_at BIGINT NOT NULL,
    send_email BOOL NOT NULL,
    last_customer_id VARBINARY(128),
    invited BIGINT NOT NULL,
    KEY by_status (status)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4;

CREATE TABLE IF NOT EXISTS webhooks (
    id BINARY(16) NOT NULL PRIMARY KEY,
    url VARCHAR(2000) NOT NULL,
    events BLOB,
    secret BINARY(32) NOT NULL,
    active BOOL NOT NULL,
    deleted_at BIGINT
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4;

CREATE TABLE IF NOT EXISTS outbox (
    channel BINARY(16) NOT NULL,
    id BINARY(16) NOT NULL,
    event VARBINARY(32) NOT NULL,
    payload MEDIUMBLOB NOT NULL,
    status ENUM('pending', 'delivered', 'failed') NOT NULL DEFAULT 'pending',
    due_at BIGINT NOT NULL,
    failures INT NOT NULL DEFAULT 0,
    attempts BLOB,
    PRIMARY KEY (channel, id),
    KEY by_due (channel, status, due_at),
    KEY by_status (channel, status, id)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4;

CREATE TABLE IF NOT EXISTS checkpoints (
    stock_id BIGINT NOT NULL PRIMARY KEY,
    sequence BIGINT NOT NULL,
    available BIGINT NOT NULL,
    held BIGINT NOT NULL,
    sold BIGINT NOT NULL,
    breaks BIGINT NOT NULL,
    full_audit_at BIGINT NOT NULL
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4;

CREATE TABLE IF NOT EXISTS discrepancies (
    id BINARY(16) NOT NULL PRIMARY KEY,
    stock_id BIGINT NOT NULL,
    subject VARBINARY(32) NOT NULL,
    expected BIGINT NOT NULL,
    found BIGINT NOT NULL,
    resolution ENUM('ledger', 'counter', 'repaired'),
    resolved_at BIGINT,
    note VARCHAR(500),
    accepted BIGINT NOT NULL DEFAULT 0,
    is_open BOOL,
    UNIQUE KEY one_open (is_open, stock_id, subject),
    KEY by_stock (stock_id, resolution)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4;

CREATE TABLE IF NOT EXISTS leases (
    name VARBINARY(64) NOT NULL PRIMARY KEY,
    holder BINARY(16) NOT NULL,
    expires_at BIGINT NOT NULL
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4;

CREATE TABLE IF NOT EXISTS replicas (
    id BINARY(16) NOT NULL PRIMARY KEY,
    program ENUM('api', 'worker') NOT NULL,
    name VARCHAR(300) NOT NULL,
    seen_at BIGINT NOT NULL,
    accepted BIGINT NOT NULL,
    refused BIGINT NOT NULL,
    settled BIGINT NOT NULL
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4;

CREATE TABLE IF NOT EXISTS migrations (version BIGINT NOT NULL PRIMARY KEY) ENGINE = InnoDB;

BEGIN;

INSERT INTO stocks (id, available, held, sold, taken, version, ledger_sequence, ledger_balance, active, starts_at, ends_at, customer_limit) VALUES
(1,20,3,7,11,11,11,20,1,NULL,NULL,3),
(2,48,0,10,17,19,18,48,1,NULL,NULL,NULL),
(3,7,2,0,5,6,6,7,1,NULL,NULL,NULL),
(4,0,0,0,0,2,2,0,1,NULL,NULL,NULL),
(5,3,2,0,2,4,3,3,0,NULL,NULL,NULL),
(6,2,0,2,2,3,3,2,1,NULL,NULL,NULL),
(7,13,0,0,0,1,1,10,1,NULL,NULL,NULL),
(8,6,0,0,0,4,4,6,1,NULL,NULL,NULL),
(9,7,0,0,0,1,1,7,1,32440608000000,32472144000000,NULL),
(10,0,0,0,0,0,0,0,1,NULL,1577836800000,NULL),
(11,5,0,7,8,11,10,5,1,1577836800000,32472144000000,1),
(12,7,0,1,1,3,2,7,1,1577836800000,32472144000000,1),
(13,2,0,0,0,2,1,2,1,1577836800000,32472144000000,1),
(14,0,0,0,0,0,0,0,0,1577836800000,32472144000000,1),
(15,0,0,0,0,1,0,0,1,1577836800000,32472144000000,1);

INSERT INTO products (sku, stock_id, name, price, hold_seconds, payment_seconds, created_at) VALUES
('..',6,'..',1000,600,NULL,1798729698288),
('brief',3,'brief',1000,5,1,1798729698279),
('Cap',2,'=첫 모자, "İğne" 😀',2700,31622400,NULL,1798729698275),
('counted',8,'counted',1000,600,NULL,1798729698294),
('edited',7,'edited',1000,600,NULL,1798729698291),
('last',4,'last',1000,600,NULL,1798729698282),
('later',9,'later',1000,600,NULL,1798729698297),
('over',10,'over',1000,600,NULL,1798729698300),
('paused',5,'paused',1000,31622400,NULL,1798729698285),
('shoe',1,'Limited sneaker',12900,31622400,31622400,1798729698270);

INSERT INTO requests (id, kind, customer_id, request_key, fingerprint, details, status, reason, version, updated_at, settled_at, expires_at, code, paid_at, payment_reference, restocked) VALUES
(x'01a2cca50d8e65d9e2d19a14198ec76b','claim','ada',x'fdee430d40bd57de64716db40bbc2d909edb6509ff29b3ed',x'425bda287c04cd27bbd9785e82fa68c6','{"lines":[{"stock":12,"quantity":1,"limit":1}],"campaign":"01MB6AA35PVGFZ9DH0Y7RXCEMW","invitation":"01MB6AA3BPWRKYR1RTWBNEHAA3"}','issued',NULL,2,1798729698713,1798729698713,0,x'01a2cca50cec0704e3e836d0bbc9dac1',NULL,NULL,0),
(x'01a2cca50da0308f8dc6f039e462852e','claim','ada',x'fdee430d40bd57dea57fd1740853290aedad2620ecd6ea1b',x'58d3b6ef800a2ee0603b91e03f3b9271','{"lines":[{"stock":11,"quantity":1,"limit":1}],"campaign":"01MB6AA31K1KKG39QWNB70BQXM"}','issued',NULL,2,1798729698729,1798729698729,0,x'01a2cca50c7e4cd6f3a040ea1d4f7dfa',NULL,NULL,0),
(x'01a2cca50db17da15b11a9dfde0a317b','claim','bob',x'81b637d8fcd2c6daadc5bea7b740157f2f28d1809712e38f',x'58d3b6ef800a2ee0603b91e03f3b9271','{"lines":[{"stock":11,"quantity":1,"limit":1}],"campaign":"01MB6AA31K1KKG39QWNB70BQXM"}','issued',NULL,2,1798729698745,1798729698745,0,x'01a2cca50c7eb6094043dd6d815d62b7',NULL,NULL,0),
(x'01a2cca50dc0f6f9ce1483ab53f884b4','claim','cem',x'b1331f460eb46539d32196776b74d73e45bfc19602bf4283',x'58d3b6ef800a2ee0603b91e03f3b9271','{"lines":[{"stock":11,"quantity":1,"limit":1}],"campaign":"01MB6AA31K1KKG39QWNB70BQXM"}','revoked',NULL,3,1798729698839,1798729698760,0,x'01a2cca50c7e04d38292e9bd73dd49e0',NULL,NULL,0),
(x'01a2cca50dd0687804ec8f5bac62be9d','claim','아다',x'5e550cdd4dce1de3d887809572968bdefc1a55642b6bd20f',x'58d3b6ef800a2ee0603b91e03f3b9271','{"lines":[{"stock":11,"quantity":1,"limit":1}],"campaign":"01MB6AA31K1KKG39QWNB70BQXM"}','issued',NULL,2,1798729698787,1798729698787,0,x'01a2cca50c7efd9fdc2422f9303a34c4',NULL,NULL,0),
(x'01a2cca50dee538c8463e83521292fdc','claim','zw',x'2b4e5423744ef67406ab26f324c433bbdc6d23941880ff74',x'58d3b6ef800a2ee0603b91e03f3b9271','{"lines":[{"stock":11,"quantity":1,"limit":1}],"campaign":"01MB6AA31K1KKG39QWNB70BQXM"}','issued',NULL,2,1798729698807,1798729698807,0,x'01a2cca50c7e3a2169770c0f3ddafd52',NULL,NULL,0),
(x'01a2cca50dfe31968542aea623490971','claim','Ada',x'99a563ab2f6e21e967c4d2465f73e85b6ccbd0f8246f2c9f',x'58d3b6ef800a2ee0603b91e03f3b9271','{"lines":[{"stock":11,"quantity":1,"limit":1}],"campaign":"01MB6AA31K1KKG39QWNB70BQXM"}','issued',NULL,2,1798729698823,1798729698823,0,x'01a2cca50c7e41d62eaf0a84bac48cc6',NULL,NULL,0),
(x'01a2cca50e2053802bed344deaeeea13','order','ada',x'fdee430d40bd57de97d93dd50fe60e10ece1c723cea9d659',x'205173929b11f293e854395bbbc24285','{"lines":[{"stock":3,"sku":"brief","quantity":2,"price":1000,"seconds":1}],"currency":"USD"}','expired',NULL,3,1798729700337,1798729698856,1798729699856,x'00000000000000000000000000000000',NULL,NULL,0),
(x'01a2cca50e304cf7c3446e80d329e664','hold','bob',x'81b637d8fcd2c6da4376bd3880e9d4c5ac6722a79884f26c',x'b2bc98b9f99ba0398e36cec0e952e2be','{"lines":[{"stock":3,"sku":"brief","quantity":1,"seconds":1}]}','expired',NULL,3,1798729700337,1798729698871,1798729699871,x'00000000000000000000000000000000',NULL,NULL,0),
(x'01a2cca50e406ae5cc4984743e693335','order','ada',x'fdee430d40bd57dec2f697cf3ed1a665d513d99112dab6ee',x'f09a6657da22db86219d2b7adeaedffa','{"lines":[{"stock":2,"sku":"Cap","quantity":1,"price":2500},{"stock":1,"sku":"shoe","quantity":2,"price":12900,"limit":3,"seconds":31622400}],"coupon":"01MB6AA33Y9KBF7820X8EMYZFT","discount":5660,"currency":"USD","metadata":{"cart":"8841","note":"ığ 😀 \\"it''s\\"; a\\\\b\\n"}}','paid',NULL,3,1798729698906,1798729698898,0,x'00000000000000000000000000000000',1798729698906,'pay-1',0),
(x'01a2cca50e6083a2215796fd3a6b7de0','order','bob',x'81b637d8fcd2c6da698623bc63248033becfdb9396f27b47',x'398b304ea951b6755e368e39929e0278','{"lines":[{"stock":2,"sku":"Cap","quantity":2,"price":2500},{"stock":1,"sku":"shoe","quantity":1,"price":12900,"limit":3,"seconds":31622400}],"currency":"USD"}','refunded',NULL,4,1798729698934,1798729698920,0,x'00000000000000000000000000000000',1798729698928,'pay-2',1),
(x'01a2cca50e7cf5c06121cd09f84b1151','order','bob',x'81b637d8fcd2c6da2c44750bedd8409ee2f5a9a4b2a0cb9f',x'e4ade5dbcfaf1b2771a1c28dc8a40f8c','{"lines":[{"stock":1,"sku":"shoe","quantity":1,"price":12900,"limit":3,"seconds":31622400}],"currency":"USD"}','refunded',NULL,4,1798729698962,1798729698949,0,x'00000000000000000000000000000000',1798729698957,'ödeme-3',0),
(x'01a2cca50e976ca21dc3ff8d8826be50','order','아다',x'5e550cdd4dce1de35fd498a628ce4c9eaa876e1fb58df952',x'89dbf24acfb0f015072a40694e162799','{"lines":[{"stock":2,"sku":"Cap","quantity":1,"price":2500}],"coupon":"01MB6AA33YZPFXR912Z4R3MD64","discount":500,"currency":"USD"}','cancelled',NULL,3,1798729698992,1798729698976,0,x'00000000000000000000000000000000',NULL,NULL,0),
(x'01a2cca50eebf79a9b6d4f5106ce4678','hold','cem',x'b1331f460eb46539a8a7b2c134c3aa97cd33e41428c69dc5',x'd5d43e3af682b3652205c094174b444b','{"lines":[{"stock":1,"sku":"shoe","quantity":1,"limit":3,"seconds":31622400}]}','ordered',NULL,3,1798729699089,1798729699058,1830352099058,x'00000000000000000000000000000000',NULL,NULL,0),
(x'01a2cca50ef8e69ec8f322f885e6f9f1','hold','cem',x'b1331f460eb465393d5603ef53fa3fa98b59220433445aea',x'5894ab8999ebe3595701925b27a9e822','{"lines":[{"stock":2,"sku":"Cap","quantity":2,"seconds":31622400}]}','ordered',NULL,3,1798729699089,1798729699071,1830352099071,x'00000000000000000000000000000000',NULL,NULL,0),
(x'01a2cca50f07a65df6d5b5520e356f67','order','cem',x'b1331f460eb46539d80d8b46216f2b46e1e14f0b29420516',x'1658039c0b84b300cceec27e167f5fe3','{"lines":[{"stock":6,"sku":"..","quantity":1,"price":1000},{"stock":2,"sku":"Cap","quantity":3,"held":2,"price":2600},{"stock":1,"sku":"shoe","quantity":1,"held":1,"price":12900,"limit":3,"seconds":31622400}],"holds":["01MB6AA3QBYYD9PVAFA43CWHKR","01MB6AA3QRWTFCHWS2Z22YDYFH"],"currency":"USD"}','confirmed',NULL,2,1798729699089,1798729699089,4986112099089,x'00000000000000000000000000000000',NULL,NULL,0),
(x'01a2cca50f1e3e82ab70321f1bfd3152','hold','ü 😀',x'60ef1be82480a12191815e68ff869c0bd800c7e3d267f35e',x'34c49aa82a3620485e43b1b6faf053c8','{"lines":[{"stock":2,"sku":"Cap","quantity":3,"seconds":31622400}]}','released',NULL,3,1798729699118,1798729699110,1830352099110,x'00000000000000000000000000000000',NULL,NULL,0),
(x'01a2cca50f335a3a4919dac3b671879f','hold','ada',x'fdee430d40bd57def8734575d42e279a7e202fc766113e6a',x'd5d43e3af682b3652205c094174b444b','{"lines":[{"stock":1,"sku":"shoe","quantity":1,"limit":3,"seconds":31622400}]}','held',NULL,2,1798729699130,1798729699130,4986112099130,x'00000000000000000000000000000000',NULL,NULL,0),
(x'01a2cca50f40c6bc30ff0dafa54d178b','hold','아다',x'5e550cdd4dce1de3214289f965f94ebe724e550153b5ab20',x'f13f97e8a4d917c64cd15f2e940bda60','{"lines":[{"stock":5,"sku":"paused","quantity":2,"seconds":31622400}]}','held',NULL,2,1798729699142,1798729699142,4986112099142,x'00000000000000000000000000000000',NULL,NULL,0),
(x'01a2cca50f50e7f4a51df81ccde71bf4','hold','İpek',x'1aa3ea6d3f6e0cf167610d9ea8d76ebde18d8624cb4dcf29',x'424eafd1209b12fc8b2b121751c12602','{"lines":[{"stock":1,"sku":"shoe","quantity":2,"limit":3,"seconds":31622400}]}','held',NULL,2,1798729699160,1798729699160,4986112099160,x'00000000000000000000000000000000',NULL,NULL,0),
(x'01a2cca50f5f93ed00b254cd5352ebd0','hold','zw',x'2b4e5423744ef6740ba2f7d51867c52d4516c7ec614360c2',x'2302af1d7109c1a315ff5e9b9d3d9eb5','{"lines":[{"stock":2,"sku":"Cap","quantity":1,"seconds":31622400}]}','released',NULL,3,1798729701522,1798729699174,1830352099174,x'00000000000000000000000000000000',NULL,NULL,0),
(x'01a2cca50f6ddbad9d2c4d9fa275cc61','order','아다',x'5e550cdd4dce1de35e607a866988cdad8f9ee0003cece83a',x'e4ade5dbcfaf1b2771a1c28dc8a40f8c','{"lines":[{"stock":1,"sku":"shoe","quantity":1,"price":12900,"limit":3,"seconds":31622400}],"currency":"USD"}','confirmed',NULL,2,1798729699188,1798729699188,4986112099188,x'00000000000000000000000000000000',NULL,NULL,0),
(x'01a2cca50f7fcdcc6e6e60ea5ba4c331','order','gone',x'283bb9deef02e684a117ca4b0d740dee10433896fdc6162b',x'25c7d243961bb3cbc4c5956849ddbc51','{"lines":[{"stock":6,"sku":"..","quantity":1,"price":1000}],"currency":"USD"}','confirmed',NULL,2,1798729699210,1798729699210,0,x'00000000000000000000000000000000',NULL,NULL,0),
(x'01a2cca50f93d7f3b8ada5ec7a62962b','order','ada ',x'680f1a0525e296c5f69d3c277827bf78796cb9baf590cc7d',x'b7cb9708998bf191de8d53ad549d0f81','{"lines":[{"stock":2,"sku":"Cap","quantity":4,"price":2600}],"currency":"USD"}','paid',NULL,3,1798729703253,1798729699226,0,x'00000000000000000000000000000000',1798729703253,'pay-4',0),
(x'01a2cca518631ebd65f4dcdb7fee44c8','order','bob',x'81b637d8fcd2c6da960db9ebd00e31676e5a39f820b57f3e',x'cac234b52e00ff396e8c775705d4cdea','{"lines":[{"stock":2,"sku":"Cap","quantity":1,"price":2600},{"stock":4,"sku":"last","quantity":2,"price":1000}],"currency":"USD"}','rejected','sold_out',2,1798729701604,1798729701604,0,x'00000000000000000000000000000000',NULL,NULL,0),
(x'01a2cca518694d0dcf778929500ba952','hold','zw',x'2b4e5423744ef6742a5054d2529f488f15e44c3988f90407',x'871c197d343a809fcef3936b1d82698b','{"lines":[{"stock":4,"sku":"last","quantity":1,"seconds":600}]}','rejected','sold_out',2,1798729701604,1798729701604,0,x'00000000000000000000000000000000',NULL,NULL,0),
(x'01a2cca51873aed2cd66001efb2bc61f','order','guest',x'84983c60f7daadc108344cd979a93264e302ec07e4a87766',x'b74107d058ccf7b6f891f4e6f8f7dea7','{"lines":[{"stock":1,"sku":"shoe","quantity":2,"price":12900,"limit":3,"seconds":31622400}],"currency":"USD"}','confirmed',NULL,2,1798729701604,1798729701604,4986112101604,x'00000000000000000000000000000000',NULL,NULL,0),
(x'01a2cca51879654e8dc69660dd4dc83e','order','guest',x'84983c60f7daadc1f39ca670f8d538600ac21d2dc6fb7297',x'b74107d058ccf7b6f891f4e6f8f7dea7','{"lines":[{"stock":1,"sku":"shoe","quantity":2,"price":12900,"limit":3,"seconds":31622400}],"currency":"USD"}','rejected','limit_reached',2,1798729701604,1798729701604,0,x'00000000000000000000000000000000',NULL,NULL,0),
(x'01a2cca5187eda456b51f360502eca79','claim','guest',x'84983c60f7daadc170b7489ae0a861a9c9a7505e399f2470',x'58d3b6ef800a2ee0603b91e03f3b9271','{"lines":[{"stock":11,"quantity":1,"limit":1}],"campaign":"01MB6AA31K1KKG39QWNB70BQXM"}','issued',NULL,2,1798729701604,1798729701604,0,x'01a2cca50c7e7a9be803aa49cf6e39ab',NULL,NULL,0),
(x'01a2cca518846b49c100f09c48c81456','claim','guest',x'84983c60f7daadc1db010fbfe87282d650632f46f2437b09',x'58d3b6ef800a2ee0603b91e03f3b9271','{"lines":[{"stock":11,"quantity":1,"limit":1}],"campaign":"01MB6AA31K1KKG39QWNB70BQXM"}','rejected','already_claimed',2,1798729701604,1798729701604,0,x'00000000000000000000000000000000',NULL,NULL,0),
(x'01a2cca5188b2abf40f826cc8be4d97f','order','zw',x'2b4e5423744ef67496264297f08cd4e59121dfd53fd78c36',x'6ac0b2b15b4e46be160b1096dc762afb','{"lines":[{"stock":2,"sku":"Cap","quantity":1,"held":1,"price":2600}],"holds":["01MB6AA3TZJFPG1CJMSN9N5TYG"],"currency":"USD"}','rejected','hold_invalid',2,1798729701604,1798729701604,0,x'00000000000000000000000000000000',NULL,NULL,0),
(x'01a2cca51896e9efa3f984938bc6c923','order','zw',x'2b4e5423744ef674d736bf5c4b559bfb9493237bca6a6992',x'7270b0ca9f98986063b15b929c7a2e1b','{"lines":[{"stock":2,"sku":"Cap","quantity":1,"price":2600}],"coupon":"01MB6AA33Y78GPJXRC1WYXNZAJ","discount":520,"currency":"USD"}','rejected','coupon_invalid',2,1798729701604,1798729701604,0,x'00000000000000000000000000000000',NULL,NULL,0),
(x'01a2cca518a060ee7fcdd6d74979a72b','order','Ada',x'99a563ab2f6e21e9c93cf3280b11fe7a6229491c77aa63dd',x'8dd600d1c5bf7b341ba80d89bfe78edd','{"lines":[{"stock":2,"sku":"Cap","quantity":1,"price":2600}],"currency":"USD"}','cancelled',NULL,2,1798729701541,0,0,x'00000000000000000000000000000000',NULL,NULL,0),
(x'01a2cca518a99ecb03fde2614f3244c7','order','Ada',x'99a563ab2f6e21e9a1d27dc756f6dc1e7843d8c03ba5f0b8',x'8dd600d1c5bf7b341ba80d89bfe78edd','garbage','rejected','internal_error',2,1798729701604,1798729701604,0,x'00000000000000000000000000000000',NULL,NULL,0),
(x'01a2cca51e17b43032be468d16f82bf7','order','dee',x'e7834034bd059ecfd37624e074100d340f6e45428e9852df',x'8dd600d1c5bf7b341ba80d89bfe78edd','{"lines":[{"stock":2,"sku":"Cap","quantity":1,"price":2600}],"currency":"USD"}','confirmed',NULL,2,1798729702943,1798729702943,0,x'00000000000000000000000000000000',NULL,NULL,0),
(x'01a2cca51e25465bc6fb84ba4d5dc23a','claim','dee',x'e7834034bd059ecf874d29968b7cf545f5c7b1cebf402eb8',x'58d3b6ef800a2ee0603b91e03f3b9271','{"lines":[{"stock":11,"quantity":1,"limit":1}],"campaign":"01MB6AA31K1KKG39QWNB70BQXM"}','issued',NULL,2,1798729702956,1798729702956,0,x'01a2cca50c7eb52766b71a0cf002d975',NULL,NULL,0),
(x'01a2cca51e331b0a0d760fee9d1cf12e','order','fay',x'92beaa3938dcf80bf94945684526326bc557848eacc088f3',x'8dd600d1c5bf7b341ba80d89bfe78edd','{"lines":[{"stock":2,"sku":"Cap","quantity":1,"price":2600}],"currency":"USD"}','confirmed',NULL,2,1798729702969,1798729702969,0,x'00000000000000000000000000000000',NULL,NULL,0),
(x'01a2cca51e43c2b27e96ec3610c4b51d','hold','zw',x'2b4e5423744ef674755fc83ea73c0137e4a25ebd8d5b2319',x'e8fb083b9c483b0de61d2b1155ae2dcc','{"lines":[{"stock":3,"sku":"brief","quantity":2,"seconds":5}]}','held',NULL,2,1798729702985,1798729702985,1798729707985,x'00000000000000000000000000000000',NULL,NULL,0),
(x'01a2cca51f6a7ac3c2bbfe38eaff0f18','order','bob',x'81b637d8fcd2c6da12547c58413a64156a9de1e9ea6f41c5',x'7adb231d16eece08e3073c86a38e7762','{"lines":[{"stock":2,"sku":"Cap","quantity":1,"price":2600},{"stock":1,"sku":"shoe","quantity":1,"price":12900,"limit":3,"seconds":31622400}],"currency":"USD","metadata":{"cart":"9000"}}','pending',NULL,1,0,0,0,x'00000000000000000000000000000000',NULL,NULL,0),
(x'01a2cca51f6fe178389fa10ab276179f','hold','아다',x'5e550cdd4dce1de382c8dfb2013bbe1479f8eeb1c3e4fdc7',x'5894ab8999ebe3595701925b27a9e822','{"lines":[{"stock":2,"sku":"Cap","quantity":2,"seconds":31622400}]}','pending',NULL,1,0,0,0,x'00000000000000000000000000000000',NULL,NULL,0),
(x'01a2cca51f731570e3ce72eb15f6871d','claim','ü 😀',x'60ef1be82480a121944f1273c674b40beefc831b8577db50',x'58d3b6ef800a2ee0603b91e03f3b9271','{"lines":[{"stock":11,"quantity":1,"limit":1}],"campaign":"01MB6AA31K1KKG39QWNB70BQXM"}','pending',NULL,1,0,0,0,x'00000000000000000000000000000000',NULL,NULL,0),
(x'01a2cca51f7a0aa55fd5532cde48230b','order','İpek',x'1aa3ea6d3f6e0cf19fca403b098931915916d85e46d78a6c',x'2ed9b33b60030b14af14f38b9091cf2f','{"lines":[{"stock":2,"sku":"Cap","quantity":1,"price":2600},{"stock":1,"sku":"shoe","quantity":2,"held":2,"price":12900,"limit":3,"seconds":31622400}],"holds":["01MB6AA3TGWZTAA7FR3K6YE6ZM"],"currency":"USD"}','pending',NULL,1,0,0,0,x'00000000000000000000000000000000',NULL,NULL,0),
(x'01a2cca51f80ae44570d9e15eaa4e24f','claim','İpek',x'1aa3ea6d3f6e0cf15267871d22d5c495890bce3972cf7bd1',x'3c379eb3b322903605f0d4384ece57a4','{"lines":[{"stock":12,"quantity":1,"limit":1}],"campaign":"01MB6AA35PVGFZ9DH0Y7RXCEMW","invitation":"01MB6AA3BZ1FZDD5TSKKF903V0"}','pending',NULL,1,0,0,0,x'00000000000000000000000000000000',NULL,NULL,0),
(x'01a2cca51f865cf3944f9260a10384ea','order','Ada',x'99a563ab2f6e21e912d744116fa5dd9da9d0c7d1d51be7f7',x'd10394218acf36e0976bc5f481f4e0be','{"lines":[{"stock":2,"sku":"Cap","quantity":2,"price":2600}],"coupon":"01MB6AA33Y87B2XBRAGJXC9366","discount":1040,"currency":"USD"}','pending',NULL,1,0,0,0,x'00000000000000000000000000000000',NULL,NULL,0),
(x'01a2cca51f8a665c56a51a8228e30403','order','zw',x'2b4e5423744ef6741130a34bda835cc3624cc13a5d8afdb0',x'bd79d4e21c5718bbfd5468eb2de86172','{"lines":[{"stock":8,"sku":"counted","quantity":7,"price":1000}],"currency":"USD"}','pending',NULL,1,0,0,0,x'00000000000000000000000000000000',NULL,NULL,0);

INSERT INTO request_lines (stock_id, request_id, quantity) VALUES
(1,x'01a2cca50e406ae5cc4984743e693335',2),
(1,x'01a2cca50e6083a2215796fd3a6b7de0',1),
(1,x'01a2cca50e7cf5c06121cd09f84b1151',1),
(1,x'01a2cca50eebf79a9b6d4f5106ce4678',1),
(1,x'01a2cca50f07a65df6d5b5520e356f67',1),
(1,x'01a2cca50f335a3a4919dac3b671879f',1),
(1,x'01a2cca50f50e7f4a51df81ccde71bf4',2),
(1,x'01a2cca50f6ddbad9d2c4d9fa275cc61',1),
(1,x'01a2cca51873aed2cd66001efb2bc61f',2),
(1,x'01a2cca51879654e8dc69660dd4dc83e',2),
(1,x'01a2cca51f6a7ac3c2bbfe38eaff0f18',1),
(1,x'01a2cca51f7a0aa55fd5532cde48230b',2),
(2,x'01a2cca50e406ae5cc4984743e693335',1),
(2,x'01a2cca50e6083a2215796fd3a6b7de0',2),
(2,x'01a2cca50e976ca21dc3ff8d8826be50',1),
(2,x'01a2cca50ef8e69ec8f322f885e6f9f1',2),
(2,x'01a2cca50f07a65df6d5b5520e356f67',3),
(2,x'01a2cca50f1e3e82ab70321f1bfd3152',3),
(2,x'01a2cca50f5f93ed00b254cd5352ebd0',1),
(2,x'01a2cca50f93d7f3b8ada5ec7a62962b',4),
(2,x'01a2cca518631ebd65f4dcdb7fee44c8',1),
(2,x'01a2cca5188b2abf40f826cc8be4d97f',1),
(2,x'01a2cca51896e9efa3f984938bc6c923',1),
(2,x'01a2cca518a060ee7fcdd6d74979a72b',1),
(2,x'01a2cca518a99ecb03fde2614f3244c7',1),
(2,x'01a2cca51e17b43032be468d16f82bf7',1),
(2,x'01a2cca51e331b0a0d760fee9d1cf12e',1),
(2,x'01a2cca51f6a7ac3c2bbfe38eaff0f18',1),
(2,x'01a2cca51f6fe178389fa10ab276179f',2),
(2,x'01a2cca51f7a0aa55fd5532cde48230b',1),
(2,x'01a2cca51f865cf3944f9260a10384ea',2),
(3,x'01a2cca50e2053802bed344deaeeea13',2),
(3,x'01a2cca50e304cf7c3446e80d329e664',1),
(3,x'01a2cca51e43c2b27e96ec3610c4b51d',2),
(4,x'01a2cca518631ebd65f4dcdb7fee44c8',2),
(4,x'01a2cca518694d0dcf778929500ba952',1),
(5,x'01a2cca50f40c6bc30ff0dafa54d178b',2),
(6,x'01a2cca50f07a65df6d5b5520e356f67',1),
(6,x'01a2cca50f7fcdcc6e6e60ea5ba4c331',1),
(8,x'01a2cca51f8a665c56a51a8228e30403',7),
(11,x'01a2cca50da0308f8dc6f039e462852e',1),
(11,x'01a2cca50db17da15b11a9dfde0a317b',1),
(11,x'01a2cca50dc0f6f9ce1483ab53f884b4',1),
(11,x'01a2cca50dd0687804ec8f5bac62be9d',1),
(11,x'01a2cca50dee538c8463e83521292fdc',1),
(11,x'01a2cca50dfe31968542aea623490971',1),
(11,x'01a2cca5187eda456b51f360502eca79',1),
(11,x'01a2cca518846b49c100f09c48c81456',1),
(11,x'01a2cca51e25465bc6fb84ba4d5dc23a',1),
(11,x'01a2cca51f731570e3ce72eb15f6871d',1),
(12,x'01a2cca50d8e65d9e2d19a14198ec76b',1),
(12,x'01a2cca51f80ae44570d9e15eaa4e24f',1);

INSERT INTO ledger (stock_id, sequence, kind, delta, balance, held_delta, sold_delta, reference, created_at, note) VALUES
(1,1,'increase',30,30,0,0,NULL,1798729698272,NULL),
(1,2,'order',-2,28,0,2,x'01a2cca50e406ae5cc4984743e693335',1798729698898,NULL),
(1,3,'order',-1,27,0,1,x'01a2cca50e6083a2215796fd3a6b7de0',1798729698920,NULL),
(1,4,'refund',1,28,0,-1,x'01a2cca50e6083a2215796fd3a6b7de0',1798729698934,NULL),
(1,5,'order',-1,27,0,1,x'01a2cca50e7cf5c06121cd09f84b1151',1798729698949,NULL),
(1,6,'hold',-1,26,1,0,x'01a2cca50eebf79a9b6d4f5106ce4678',1798729699058,NULL),
(1,7,'checkout',0,26,-1,1,x'01a2cca50f07a65df6d5b5520e356f67',1798729699089,NULL),
(1,8,'hold',-1,25,1,0,x'01a2cca50f335a3a4919dac3b671879f',1798729699130,NULL),
(1,9,'hold',-2,23,2,0,x'01a2cca50f50e7f4a51df81ccde71bf4',1798729699160,NULL),
(1,10,'order',-1,22,0,1,x'01a2cca50f6ddbad9d2c4d9fa275cc61',1798729699188,NULL),
(1,11,'order',-2,20,0,2,x'01a2cca51873aed2cd66001efb2bc61f',1798729701604,NULL),
(2,1,'increase',50,50,0,0,NULL,1798729698275,NULL),
(2,2,'order',-1,49,0,1,x'01a2cca50e406ae5cc4984743e693335',1798729698898,NULL),
(2,3,'order',-2,47,0,2,x'01a2cca50e6083a2215796fd3a6b7de0',1798729698920,NULL),
(2,4,'refund',2,49,0,-2,x'01a2cca50e6083a2215796fd3a6b7de0',1798729698934,NULL),
(2,5,'order',-1,48,0,1,x'01a2cca50e976ca21dc3ff8d8826be50',1798729698976,NULL),
(2,6,'cancel',1,49,0,-1,x'01a2cca50e976ca21dc3ff8d8826be50',1798729698992,NULL),
(2,7,'increase',10,59,0,0,NULL,1798729699003,'Second delivery, "late"'),
(2,8,'decrease',-2,57,0,0,NULL,1798729699012,NULL),
(2,9,'hold',-2,55,2,0,x'01a2cca50ef8e69ec8f322f885e6f9f1',1798729699071,NULL),
(2,10,'checkout',0,55,-2,2,x'01a2cca50f07a65df6d5b5520e356f67',1798729699089,NULL),
(2,11,'order',-1,54,0,1,x'01a2cca50f07a65df6d5b5520e356f67',1798729699089,NULL),
(2,12,'hold',-3,51,3,0,x'01a2cca50f1e3e82ab70321f1bfd3152',1798729699110,NULL),
(2,13,'release',3,54,-3,0,x'01a2cca50f1e3e82ab70321f1bfd3152',1798729699118,NULL),
(2,14,'hold',-1,53,1,0,x'01a2cca50f5f93ed00b254cd5352ebd0',1798729699174,NULL),
(2,15,'order',-4,49,0,4,x'01a2cca50f93d7f3b8ada5ec7a62962b',1798729699226,NULL),
(2,16,'release',1,50,-1,0,x'01a2cca50f5f93ed00b254cd5352ebd0',1798729701522,NULL),
(2,17,'order',-1,49,0,1,x'01a2cca51e17b43032be468d16f82bf7',1798729702943,NULL),
(2,18,'order',-1,48,0,1,x'01a2cca51e331b0a0d760fee9d1cf12e',1798729702969,NULL),
(3,1,'increase',9,9,0,0,NULL,1798729698280,NULL),
(3,2,'order',-2,7,0,2,x'01a2cca50e2053802bed344deaeeea13',1798729698856,NULL),
(3,3,'hold',-1,6,1,0,x'01a2cca50e304cf7c3446e80d329e664',1798729698871,NULL),
(3,4,'expire',2,8,0,-2,x'01a2cca50e2053802bed344deaeeea13',1798729700337,NULL),
(3,5,'expire',1,9,-1,0,x'01a2cca50e304cf7c3446e80d329e664',1798729700337,NULL),
(3,6,'hold',-2,7,2,0,x'01a2cca51e43c2b27e96ec3610c4b51d',1798729702985,NULL),
(4,1,'increase',3,3,0,0,NULL,1798729698283,NULL),
(4,2,'decrease',-3,0,0,0,NULL,1798729701486,NULL),
(5,1,'increase',5,5,0,0,NULL,1798729698286,NULL),
(5,2,'hold',-2,3,2,0,x'01a2cca50f40c6bc30ff0dafa54d178b',1798729699142,NULL),
(5,3,'correction',0,3,0,0,NULL,1798729702906,'Undoes a hand edit'),
(6,1,'increase',4,4,0,0,NULL,1798729698289,NULL),
(6,2,'order',-1,3,0,1,x'01a2cca50f07a65df6d5b5520e356f67',1798729699089,NULL),
(6,3,'order',-1,2,0,1,x'01a2cca50f7fcdcc6e6e60ea5ba4c331',1798729699210,NULL),
(7,1,'increase',10,10,0,0,NULL,1798729698292,NULL),
(8,1,'increase',10,10,0,0,NULL,1798729698295,NULL),
(8,2,'decrease',-2,8,0,0,NULL,1798729699021,'Counted'),
(8,3,'correction',-1,7,0,0,NULL,1798729702893,'One was broken'),
(8,4,'decrease',-1,6,0,0,NULL,1798729703311,NULL),
(9,1,'increase',7,7,0,0,NULL,1798729698297,NULL),
(11,1,'increase',12,12,0,0,NULL,1798729698430,NULL),
(11,2,'claim',-1,11,0,1,x'01a2cca50da0308f8dc6f039e462852e',1798729698729,NULL),
(11,3,'claim',-1,10,0,1,x'01a2cca50db17da15b11a9dfde0a317b',1798729698745,NULL),
(11,4,'claim',-1,9,0,1,x'01a2cca50dc0f6f9ce1483ab53f884b4',1798729698760,NULL),
(11,5,'claim',-1,8,0,1,x'01a2cca50dd0687804ec8f5bac62be9d',1798729698787,NULL),
(11,6,'claim',-1,7,0,1,x'01a2cca50dee538c8463e83521292fdc',1798729698807,NULL),
(11,7,'claim',-1,6,0,1,x'01a2cca50dfe31968542aea623490971',1798729698823,NULL),
(11,8,'revoke',1,7,0,-1,x'01a2cca50dc0f6f9ce1483ab53f884b4',1798729698839,NULL),
(11,9,'claim',-1,6,0,1,x'01a2cca5187eda456b51f360502eca79',1798729701604,NULL),
(11,10,'claim',-1,5,0,1,x'01a2cca51e25465bc6fb84ba4d5dc23a',1798729702956,NULL),
(12,1,'increase',8,8,0,0,NULL,1798729698540,NULL),
(12,2,'claim',-1,7,0,1,x'01a2cca50d8e65d9e2d19a14198ec76b',1798729698713,NULL),
(13,1,'increase',2,2,0,0,NULL,1798729698647,NULL);

INSERT INTO customer_units (stock_id, customer_id, units) VALUES
(1,'ada',3),
(1,'bob',1),
(1,'cem',1),
(1,'guest',2),
(1,'İpek',2),
(1,'아다',1),
(2,'ada',1),
(2,'ada ',4),
(2,'bob',0),
(2,'cem',3),
(2,'dee',1),
(2,'fay',1),
(2,'zw',0),
(2,'ü 😀',0),
(2,'아다',0),
(3,'ada',0),
(3,'bob',0),
(3,'zw',2),
(5,'아다',2),
(6,'cem',1),
(6,'gone',1);

INSERT INTO deadlines (expires_at, request_id) VALUES
(1798729707985,x'01a2cca51e43c2b27e96ec3610c4b51d'),
(4986112099089,x'01a2cca50f07a65df6d5b5520e356f67'),
(4986112099130,x'01a2cca50f335a3a4919dac3b671879f'),
(4986112099142,x'01a2cca50f40c6bc30ff0dafa54d178b'),
(4986112099160,x'01a2cca50f50e7f4a51df81ccde71bf4'),
(4986112099188,x'01a2cca50f6ddbad9d2c4d9fa275cc61'),
(4986112101604,x'01a2cca51873aed2cd66001efb2bc61f');

INSERT INTO checkouts (hold_id, order_id) VALUES
(x'01a2cca50eebf79a9b6d4f5106ce4678',x'01a2cca50f07a65df6d5b5520e356f67'),
(x'01a2cca50ef8e69ec8f322f885e6f9f1',x'01a2cca50f07a65df6d5b5520e356f67'),
(x'01a2cca50f50e7f4a51df81ccde71bf4',x'01a2cca51f7a0aa55fd5532cde48230b'),
(x'01a2cca50f5f93ed00b254cd5352ebd0',x'01a2cca5188b2abf40f826cc8be4d97f');

INSERT INTO adjustments (key_hash, fingerprint) VALUES
(x'1e0611a9243b560caaa35ec405a1ccea',x'6959842cad535c8343cbcb896f29e3fb'),
(x'240b4921fb25f38f18abd44d7fcc95a1',x'750ad04955427d624ff6cb66abfe8905'),
(x'531607ba6de768226b9a00ffd1161974',x'8a0c9cb14d7ad74e95054b829b1b88ce'),
(x'8a60a34972adfc7272321fd032c46ac0',x'e185815af044770834322e735fb1f9c5');

INSERT INTO customers (id, email, phone, status, created_at, updated_at) VALUES
('Ada',NULL,NULL,'active',1798729698266,1798729698266),
('ada','ada@example.test',NULL,'active',1798729698266,1798729698266),
('ada ',NULL,NULL,'active',1798729698266,1798729698266),
('bob','bob@example.test',NULL,'active',1798729698266,1798729698266),
('cem','cem@example.test',NULL,'active',1798729698266,1798729698266),
('dee','dee@example.test',NULL,'active',1798729698266,1798729698266),
('eve','eve@example.test',NULL,'active',1798729698266,1798729698266),
('fay','fay@example.test',NULL,'blocked',1798729698266,1798729703261),
('gone','gone@example.test',NULL,'active',1798729698266,1798729698266),
('mallory','mallory@example.test',NULL,'blocked',1798729698266,1798729698266),
('zw','zw@example.test',NULL,'active',1798729698266,1798729698266),
('zw-twin',x'e2808b7a77406578616d706c652e74657374',NULL,'active',1798729698266,1798729698266),
('ü 😀','u@bücher.test',NULL,'active',1798729698266,1798729698266),
('İpek','i̇pek@example.com',NULL,'active',1798729698266,1798729698266),
('아다',NULL,'+82 2 555 0100','active',1798729698266,1798729698266);

INSERT INTO campaigns (id, stock_id, name, quota, invitation_required, discount, pool, opened) VALUES
(x'01a2cca50c330ce701a6fcaace05dfb4',11,'Spring coupons 봄',12,0,'{"percent":20}','ready',1),
(x'01a2cca50cb6dc1ff4b620f1f1d63a9c',12,'Friends first',8,1,'{"amount":500,"skus":["Cap"],"valid_until":"2999-01-01T00:00:00Z"}','ready',1),
(x'01a2cca50cf6bc081aca7666a1d4eed9',13,'For everyone',2,0,NULL,'ready',1),
(x'01a2cca50d6bddde61e48847d303e3de',14,'Draft',5,0,NULL,'none',0),
(x'01a2cca51f5f3503fc38e104c28a879b',15,'Summer coupons',6,0,NULL,'generating',0);

INSERT INTO codes (stock_id, position, code) VALUES
(11,2,x'01a2cca50c7e04d38292e9bd73dd49e0'),
(11,4,x'01a2cca50c7e3a2169770c0f3ddafd52'),
(11,5,x'01a2cca50c7e41d62eaf0a84bac48cc6'),
(11,0,x'01a2cca50c7e4cd6f3a040ea1d4f7dfa'),
(11,9,x'01a2cca50c7e56bd9a403b5d46ccdefd'),
(11,6,x'01a2cca50c7e7a9be803aa49cf6e39ab'),
(11,8,x'01a2cca50c7e96207cc46c610e7cec17'),
(11,11,x'01a2cca50c7e99e16086857facce70bb'),
(11,7,x'01a2cca50c7eb52766b71a0cf002d975'),
(11,1,x'01a2cca50c7eb6094043dd6d815d62b7'),
(11,10,x'01a2cca50c7ed82ff5c7acecd89a6d06'),
(11,3,x'01a2cca50c7efd9fdc2422f9303a34c4'),
(12,0,x'01a2cca50cec0704e3e836d0bbc9dac1'),
(12,2,x'01a2cca50cec0719a329df8337e8af5e'),
(12,3,x'01a2cca50cec124ec1deb212087e00bd'),
(12,4,x'01a2cca50cec1736e4e28dee2b612257'),
(12,6,x'01a2cca50cec55cb5dda7b1ecd22b19d'),
(12,7,x'01a2cca50ceca9c4262d038b4302bd90'),
(12,1,x'01a2cca50cecc6f3d9ed3b6a16674630'),
(12,5,x'01a2cca50cecd81014144f1e26b1ffe7'),
(13,0,x'01a2cca50d57592edcc69fcfc749e5e6'),
(13,1,x'01a2cca50d57dd154506823e4962d11a'),
(11,12,x'01a2cca50e154508a3c4a84f7a157164');

INSERT INTO coupons (stock_id, customer_id, code, claim_id, issued_at, revoked_at, redeemed_at, order_id, reference) VALUES
(11,'Ada',x'01a2cca50c7e41d62eaf0a84bac48cc6',x'01a2cca50dfe31968542aea623490971',1798729698823,NULL,NULL,NULL,NULL),
(11,'ada',x'01a2cca50c7e4cd6f3a040ea1d4f7dfa',x'01a2cca50da0308f8dc6f039e462852e',1798729698729,NULL,1798729698898,x'01a2cca50e406ae5cc4984743e693335',NULL),
(11,'bob',x'01a2cca50c7eb6094043dd6d815d62b7',x'01a2cca50db17da15b11a9dfde0a317b',1798729698745,NULL,1798729698845,NULL,'till-7'),
(11,'cem',x'01a2cca50c7e04d38292e9bd73dd49e0',x'01a2cca50dc0f6f9ce1483ab53f884b4',1798729698760,1798729698839,NULL,NULL,NULL),
(11,'dee',x'01a2cca50c7eb52766b71a0cf002d975',x'01a2cca51e25465bc6fb84ba4d5dc23a',1798729702956,NULL,NULL,NULL,NULL),
(11,'guest',x'01a2cca50c7e7a9be803aa49cf6e39ab',x'01a2cca5187eda456b51f360502eca79',1798729701604,NULL,NULL,NULL,NULL),
(11,'zw',x'01a2cca50c7e3a2169770c0f3ddafd52',x'01a2cca50dee538c8463e83521292fdc',1798729698807,NULL,1798729701533,NULL,'till-8'),
(11,'아다',x'01a2cca50c7efd9fdc2422f9303a34c4',x'01a2cca50dd0687804ec8f5bac62be9d',1798729698787,NULL,NULL,NULL,NULL),
(12,'ada',x'01a2cca50cec0704e3e836d0bbc9dac1',x'01a2cca50d8e65d9e2d19a14198ec76b',1798729698713,NULL,NULL,NULL,NULL);

INSERT INTO duplicate_claims (stock_id, blocked) VALUES
(11,2);

INSERT INTO invitations (id, stock_id, customer_id, expires_at, clicked_at, consumed_at, latest) VALUES
(x'01a2cca50d6ec1e10a29ec7dda522413',12,'bob',1798729700168,NULL,NULL,NULL),
(x'01a2cca50d76e627ec071ae2eae8a943',12,'ada',32472144000000,1798729698691,1798729698713,1),
(x'01a2cca50d7b03cf1405a7551b3f4b76',12,'cem',32472144000000,1798729698694,NULL,1),
(x'01a2cca50d7f0bfed697599cde900f60',12,'İpek',32472144000000,NULL,NULL,1),
(x'01a2cca50e0d0049fa1306e903913d16',13,'Ada',32472144000000,NULL,NULL,1),
(x'01a2cca50e0d071010be12ef366ac26d',13,'ada',32472144000000,NULL,NULL,1),
(x'01a2cca50e0d10ee0ef98348949c62ac',13,'ada ',32472144000000,NULL,NULL,1),
(x'01a2cca50e0d2b126a65a5a29392b9e1',13,'bob',32472144000000,NULL,NULL,1),
(x'01a2cca50e0d4336da90c48b50d5be62',13,'cem',32472144000000,NULL,NULL,1),
(x'01a2cca50e0d44df698c42441f7ef3e5',13,'dee',32472144000000,NULL,NULL,1),
(x'01a2cca50e0d5b2816428d0778b20306',13,'eve',32472144000000,NULL,NULL,1),
(x'01a2cca50e0d616d35a37e69c1c23425',13,'fay',32472144000000,NULL,NULL,1),
(x'01a2cca50e0d68662d37acb2fc135144',13,'gone',32472144000000,NULL,NULL,1),
(x'01a2cca50e0d91d778f910d9dc31c79c',13,'zw',32472144000000,NULL,NULL,1),
(x'01a2cca50e0da0c510cd886c49f19f01',13,'zw-twin',32472144000000,NULL,NULL,1),
(x'01a2cca50e0db0483eeb8a760ffe2670',13,'ü 😀',32472144000000,NULL,NULL,1),
(x'01a2cca50e0dc88fe4979c3a498805b2',13,'İpek',32472144000000,NULL,NULL,1),
(x'01a2cca50e0dcd8e00f2a95531f3c170',13,'아다',32472144000000,NULL,NULL,1),
(x'01a2cca51800e4fe0a6c89459d329c1e',12,'bob',32472144000000,NULL,NULL,1),
(x'01a2cca51f5a5201a66eb952947185c4',12,'eve',32472144000000,NULL,NULL,1);

INSERT INTO invitation_runs (stock_id, status, expires_at, send_email, last_customer_id, invited) VALUES
(11,'running',32472144000000,0,NULL,0),
(13,'done',32472144000000,0,'아다',14);

INSERT INTO webhooks (id, url, events, secret, active, deleted_at) VALUES
(x'01a2cca50bcfafb1c7f5ea09bad2a096','http://127.0.0.1:44861/all',NULL,x'49606e563303cb443035cb403450070180ae5778c8c0fad20430bfd7e9adef40',1,NULL),
(x'01a2cca50bd29cce20757301c0541dbf','http://127.0.0.1:44861/filtered','["order.paid","order.refunded","discrepancy.found"]',x'e6e3bf8ca34245a734cc0b297554ffeaa1cfc22df386338a6b3ff045e615298d',1,NULL),
(x'01a2cca50bd5c6814bafdc6af24f6c54','http://127.0.0.1:44861/off','["claim.revoked"]',x'4f6d6db5390c71c927d8c3f93c4e0f152eeab96f2be01e3715d082b2ec162125',0,NULL);

INSERT INTO outbox (channel, id, event, payload, status, due_at, failures, attempts) VALUES
(x'00000000000000000000000000000001',x'01a2cca50d99d099fecb91d2058f4560','claim.issued','{"about":"outcome","customer":"ada","record":"01MB6AA3CECQCY5MCT2GCRXHVB","status":"issued"}','delivered',1798729698886,0,'[{"at":"2026-12-31T15:08:18.886Z","result":"SMTP 250"}]'),
(x'00000000000000000000000000000001',x'01a2cca50da9a443a5c3062bf3e0a6a4','claim.issued','{"about":"outcome","customer":"ada","record":"01MB6AA3D0627RVHQG77J6519E","status":"issued"}','delivered',1798729698886,0,'[{"at":"2026-12-31T15:08:18.886Z","result":"SMTP 250"}]'),
(x'00000000000000000000000000000001',x'01a2cca50db9d019aa55cf6cf0843ed5','claim.issued','{"about":"outcome","customer":"bob","record":"01MB6AA3DHFPGNP4D9VZF0MCBV","status":"issued"}','delivered',1798729698886,0,'[{"at":"2026-12-31T15:08:18.886Z","result":"SMTP 250"}]'),
(x'00000000000000000000000000000001',x'01a2cca50dc8523c163720ca244ac914','claim.issued','{"about":"outcome","customer":"cem","record":"01MB6AA3E0YVWWW543ND9ZH15M","status":"issued"}','delivered',1798729698886,0,'[{"at":"2026-12-31T15:08:18.886Z","result":"SMTP 250"}]'),
(x'00000000000000000000000000000001',x'01a2cca50df79243533d7c009f40a14c','claim.issued','{"about":"outcome","customer":"zw","record":"01MB6AA3FEAE688RZ86MGJJBYW","status":"issued"}','delivered',1798729698994,0,'[{"at":"2026-12-31T15:08:18.994Z","result":"SMTP 250"}]'),
(x'00000000000000000000000000000001',x'01a2cca50e28894d8a9354b6fe4c4441','order.confirmed','{"about":"outcome","customer":"ada","record":"01MB6AA3H0AE02QV9M9QNEXTGK","status":"confirmed"}','delivered',1798729698994,0,'[{"at":"2026-12-31T15:08:18.994Z","result":"SMTP 250"}]'),
(x'00000000000000000000000000000001',x'01a2cca50e52a48689f2fe8d98208b27','order.confirmed','{"about":"outcome","customer":"ada","record":"01MB6AA3J0DBJWRJC4EGZ6JCSN","status":"confirmed"}','delivered',1798729699101,0,'[{"at":"2026-12-31T15:08:19.101Z","result":"SMTP 250"}]'),
(x'00000000000000000000000000000001',x'01a2cca50e68e73c6cba0634705402f5','order.confirmed','{"about":"outcome","customer":"bob","record":"01MB6AA3K0GEH22NWPZMX6PZF0","status":"confirmed"}','delivered',1798729699101,0,'[{"at":"2026-12-31T15:08:19.101Z","result":"SMTP 250"}]'),
(x'00000000000000000000000000000001',x'01a2cca50e8572fe2240f61377994d2e','order.confirmed','{"about":"outcome","customer":"bob","record":"01MB6AA3KWYQ0628ED17W4P4AH","status":"confirmed"}','delivered',1798729699101,0,'[{"at":"2026-12-31T15:08:19.101Z","result":"SMTP 250"}]'),
(x'00000000000000000000000000000001',x'01a2cca50f11c604bcfdb42aedb5ce59','order.confirmed','{"about":"outcome","customer":"cem","record":"01MB6AA3R7MSEZDNDNA873AVV7","status":"confirmed"}','delivered',1798729699206,0,'[{"at":"2026-12-31T15:08:19.206Z","result":"SMTP 250"}]'),
(x'00000000000000000000000000000001',x'01a2cca50f8addf26dd7475ba6bb9605','order.confirmed','{"about":"outcome","customer":"gone","record":"01MB6AA3VZSQ66WVK0X9DT9GSH","status":"confirmed"}','failed',1798729699416,1,'[{"at":"2026-12-31T15:08:19.416Z","result":"SMTP 550"}]'),
(x'00000000000000000000000000000001',x'01a2cca513f1e04033dc04441e3c5969','order.expired','{"about":"outcome","customer":"ada","record":"01MB6AA3H0AE02QV9M9QNEXTGK","status":"expired"}','delivered',1798729700544,0,'[{"at":"2026-12-31T15:08:20.544Z","result":"SMTP 250"}]'),
(x'00000000000000000000000000000001',x'01a2cca518e413a6872a81bb44e6db0a','order.rejected','{"about":"outcome","customer":"bob","record":"01MB6AA6333TYPBX6WVDZYWH68","status":"rejected"}','delivered',1798729701812,0,'[{"at":"2026-12-31T15:08:21.812Z","result":"SMTP 250"}]'),
(x'00000000000000000000000000000001',x'01a2cca518e4d95d55231f4cb6639d92','order.rejected','{"about":"outcome","customer":"zw","record":"01MB6AA64B5AZM1Y16SJ5Y9PBZ","status":"rejected"}','delivered',1798729701812,0,'[{"at":"2026-12-31T15:08:21.812Z","result":"SMTP 250"}]'),
(x'00000000000000000000000000000001',x'01a2cca518e4e6d3dce1179c13e5a016','order.rejected','{"about":"outcome","customer":"zw","record":"01MB6AA64PX7QT7YC4JE5WDJ93","status":"rejected"}','delivered',1798729701812,0,'[{"at":"2026-12-31T15:08:21.812Z","result":"SMTP 250"}]'),
(x'00000000000000000000000000000001',x'01a2cca51e1f9115e132ac1df67514e5','order.confirmed','{"about":"outcome","customer":"dee","record":"01MB6AA7GQPGR35FJ6HMBFGAZQ","status":"confirmed"}','pending',1798729705271,1,'[{"at":"2026-12-31T15:08:23.142Z","result":"SMTP 451"}]'),
(x'00000000000000000000000000000001',x'01a2cca51e2cbc74b19a7a7eb07e9bd9','claim.issued','{"about":"outcome","customer":"dee","record":"01MB6AA7H58SDWDYW4Q96NVGHT","status":"issued"}','pending',1798729705256,1,'[{"at":"2026-12-31T15:08:23.142Z","result":"SMTP 451"}]'),
(x'00000000000000000000000000000001',x'01a2cca51e39f7670b09e3b6ee8c1643','order.confirmed','{"about":"outcome","customer":"fay","record":"01MB6AA7HK3C50TXGFXTEHSW9E","status":"confirmed"}','pending',1798729705012,1,'[{"at":"2026-12-31T15:08:23.142Z","result":"SMTP 451"}]'),
(x'00000000000000000000000000000002',x'01a2cca50d76817f6c558b05e41d3497','invitation','{"about":"invitation","customer":"ada","campaign":"01MB6AA35PVGFZ9DH0Y7RXCEMW","invitation":"01MB6AA3BPWRKYR1RTWBNEHAA3","expires_at":"2999-01-01T00:00:00Z"}','delivered',1798729698886,0,'[{"at":"2026-12-31T15:08:18.886Z","result":"SMTP 250"}]'),
(x'00000000000000000000000000000002',x'01a2cca51f5a6a529d5cb215094d8018','invitation','{"about":"invitation","customer":"eve","campaign":"01MB6AA35PVGFZ9DH0Y7RXCEMW","invitation":"01MB6AA7TTA80TCVNSAAA731E4","expires_at":"2999-01-01T00:00:00Z"}','pending',1798729703258,0,NULL),
(x'01a2cca50bcfafb1c7f5ea09bad2a096',x'01a2cca50d99bd4d78486c993bfbbc80','claim.issued','{"type":"claim.issued","timestamp":"2026-12-31T15:08:18.713Z","data":{"id":"01MB6AA3CECQCY5MCT2GCRXHVB","customer_id":"ada","status":"issued","reason":null,"kind":"claim","campaign_id":"01MB6AA35PVGFZ9DH0Y7RXCEMW","code":"01MB6AA37C0W2E7T1PT2XWKPP1","invitation_id":"01MB6AA3BPWRKYR1RTWBNEHAA3","created_at":"2026-12-31T15:08:18.702Z","updated_at":"2026-12-31T15:08:18.713Z","version":2}}','delivered',1798729698877,0,'[{"at":"2026-12-31T15:08:18.877Z","result":"HTTP 200"}]'),
(x'01a2cca50bcfafb1c7f5ea09bad2a096',x'01a2cca50da98954f08a06fa4dc986c6','claim.issued','{"type":"claim.issued","timestamp":"2026-12-31T15:08:18.729Z","data":{"id":"01MB6AA3D0627RVHQG77J6519E","customer_id":"ada","status":"issued","reason":null,"kind":"claim","campaign_id":"01MB6AA31K1KKG39QWNB70BQXM","code":"01MB6AA33Y9KBF7820X8EMYZFT","invitation_id":null,"created_at":"2026-12-31T15:08:18.720Z","updated_at":"2026-12-31T15:08:18.729Z","version":2}}','delivered',1798729698877,0,'[{"at":"2026-12-31T15:08:18.877Z","result":"HTTP 200"}]'),
(x'01a2cca50bcfafb1c7f5ea09bad2a096',x'01a2cca50db95efc90b37132ab3bdd2c','claim.issued','{"type":"claim.issued","timestamp":"2026-12-31T15:08:18.745Z","data":{"id":"01MB6AA3DHFPGNP4D9VZF0MCBV","customer_id":"bob","status":"issued","reason":null,"kind":"claim","campaign_id":"01MB6AA31K1KKG39QWNB70BQXM","code":"01MB6AA33YPR4M0GYXDP0NTRNQ","invitation_id":null,"created_at":"2026-12-31T15:08:18.737Z","updated_at":"2026-12-31T15:08:18.745Z","version":2}}','delivered',1798729698877,0,'[{"at":"2026-12-31T15:08:18.877Z","result":"HTTP 200"}]'),
(x'01a2cca50bcfafb1c7f5ea09bad2a096',x'01a2cca50dc83b99d073e949e371577a','claim.issued','{"type":"claim.issued","timestamp":"2026-12-31T15:08:18.760Z","data":{"id":"01MB6AA3E0YVWWW543ND9ZH15M","customer_id":"cem","status":"issued","reason":null,"kind":"claim","campaign_id":"01MB6AA31K1KKG39QWNB70BQXM","code":"01MB6AA33Y0K9R54Q9QNSXTJF0","invitation_id":null,"created_at":"2026-12-31T15:08:18.752Z","updated_at":"2026-12-31T15:08:18.760Z","version":2}}','delivered',1798729698877,0,'[{"at":"2026-12-31T15:08:18.877Z","result":"HTTP 200"}]'),
(x'01a2cca50bcfafb1c7f5ea09bad2a096',x'01a2cca50de37e93b9b2bc6a75829b2d','claim.issued','{"type":"claim.issued","timestamp":"2026-12-31T15:08:18.787Z","data":{"id":"01MB6AA3EGD1W09V4FBEP65FMX","customer_id":"아다","status":"issued","reason":null,"kind":"claim","campaign_id":"01MB6AA31K1KKG39QWNB70BQXM","code":"01MB6AA33YZPFXR912Z4R3MD64","invitation_id":null,"created_at":"2026-12-31T15:08:18.768Z","updated_at":"2026-12-31T15:08:18.787Z","version":2}}','delivered',1798729698984,0,'[{"at":"2026-12-31T15:08:18.984Z","result":"HTTP 200"}]'),
(x'01a2cca50bcfafb1c7f5ea09bad2a096',x'01a2cca50df77f9912e33b2dd104f086','claim.issued','{"type":"claim.issued","timestamp":"2026-12-31T15:08:18.807Z","data":{"id":"01MB6AA3FEAE688RZ86MGJJBYW","customer_id":"zw","status":"issued","reason":null,"kind":"claim","campaign_id":"01MB6AA31K1KKG39QWNB70BQXM","code":"01MB6AA33Y78GPJXRC1WYXNZAJ","invitation_id":null,"created_at":"2026-12-31T15:08:18.798Z","updated_at":"2026-12-31T15:08:18.807Z","version":2}}','delivered',1798729698984,0,'[{"at":"2026-12-31T15:08:18.984Z","result":"HTTP 200"}]'),
(x'01a2cca50bcfafb1c7f5ea09bad2a096',x'01a2cca50e0736e5e47206dd3aee4bfb','claim.issued','{"type":"claim.issued","timestamp":"2026-12-31T15:08:18.823Z","data":{"id":"01MB6AA3FY66B8AGNEMRHMJ2BH","customer_id":"Ada","status":"issued","reason":null,"kind":"claim","campaign_id":"01MB6AA31K1KKG39QWNB70BQXM","code":"01MB6AA33Y87B2XBRAGJXC9366","invitation_id":null,"created_at":"2026-12-31T15:08:18.814Z","updated_at":"2026-12-31T15:08:18.823Z","version":2}}','delivered',1798729698984,0,'[{"at":"2026-12-31T15:08:18.984Z","result":"HTTP 200"}]'),
(x'01a2cca50bcfafb1c7f5ea09bad2a096',x'01a2cca50e17af02b88ab34250ef009c','claim.revoked','{"type":"claim.revoked","timestamp":"2026-12-31T15:08:18.839Z","data":{"id":"01MB6AA3E0YVWWW543ND9ZH15M","customer_id":"cem","status":"revoked","reason":null,"kind":"claim","campaign_id":"01MB6AA31K1KKG39QWNB70BQXM","code":"01MB6AA33Y0K9R54Q9QNSXTJF0","invitation_id":null,"created_at":"2026-12-31T15:08:18.752Z","updated_at":"2026-12-31T15:08:18.839Z","version":3}}','delivered',1798729698984,0,'[{"at":"2026-12-31T15:08:18.984Z","result":"HTTP 200"}]'),
(x'01a2cca50bcfafb1c7f5ea09bad2a096',x'01a2cca50e281113c65f9fa3f8aa6b1d','order.confirmed','{"type":"order.confirmed","timestamp":"2026-12-31T15:08:18.856Z","data":{"id":"01MB6AA3H0AE02QV9M9QNEXTGK","customer_id":"ada","status":"confirmed","reason":null,"kind":"order","lines":[{"sku":"brief","quantity":2,"unit_price":1000}],"holds":[],"coupon_code":null,"discount":0,"total":2000,"currency":"USD","metadata":{},"expires_at":"2026-12-31T15:08:19.856Z","payment_reference":null,"paid_at":null,"refunded_at":null,"created_at":"2026-12-31T15:08:18.848Z","updated_at":"2026-12-31T15:08:18.856Z","version":2}}','delivered',1798729698984,0,'[{"at":"2026-12-31T15:08:18.984Z","result":"HTTP 200"}]'),
(x'01a2cca50bcfafb1c7f5ea09bad2a096',x'01a2cca50e37a7a843b9274c92d7f8d2','hold.held','{"type":"hold.held","timestamp":"2026-12-31T15:08:18.871Z","data":{"id":"01MB6AA3HG9KVW6H3EG39JKSK4","customer_id":"bob","status":"held","reason":null,"kind":"hold","sku":"brief","quantity":1,"expires_at":"2026-12-31T15:08:19.871Z","created_at":"2026-12-31T15:08:18.864Z","updated_at":"2026-12-31T15:08:18.871Z","version":2}}','delivered',1798729698984,0,'[{"at":"2026-12-31T15:08:18.984Z","result":"HTTP 200"}]'),
(x'01a2cca50bcfafb1c7f5ea09bad2a096',x'01a2cca50e52921088491e7c647ae918','order.confirmed','{"type":"order.confirmed","timestamp":"2026-12-31T15:08:18.898Z","data":{"id":"01MB6AA3J0DBJWRJC4EGZ6JCSN","customer_id":"ada","status":"confirmed","reason":null,"kind":"order","lines":[{"sku":"Cap","quantity":1,"unit_price":2500},{"sku":"shoe","quantity":2,"unit_price":12900}],"holds":[],"coupon_code":"01MB6AA33Y9KBF7820X8EMYZFT","discount":5660,"total":22640,"currency":"USD","metadata":{"cart":"8841","note":"ığ 😀 \\"it''s\\"; a\\\\b\\n"},"expires_at":"2028-01-01T15:08:18.898Z","payment_reference":null,"paid_at":null,"refunded_at":null,"created_at":"2026-12-31T15:08:18.880Z","updated_at":"2026-12-31T15:08:18.898Z","version":2}}','delivered',1798729699089,0,'[{"at":"2026-12-31T15:08:19.089Z","result":"HTTP 200"}]'),
(x'01a2cca50bcfafb1c7f5ea09bad2a096',x'01a2cca50e5a52ad1c7e88a63c503d87','order.paid','{"type":"order.paid","timestamp":"2026-12-31T15:08:18.906Z","data":{"id":"01MB6AA3J0DBJWRJC4EGZ6JCSN","customer_id":"ada","status":"paid","reason":null,"kind":"order","lines":[{"sku":"Cap","quantity":1,"unit_price":2500},{"sku":"shoe","quantity":2,"unit_price":12900}],"holds":[],"coupon_code":"01MB6AA33Y9KBF7820X8EMYZFT","discount":5660,"total":22640,"currency":"USD","metadata":{"cart":"8841","note":"ığ 😀 \\"it''s\\"; a\\\\b\\n"},"expires_at":null,"payment_reference":"pay-1","paid_at":"2026-12-31T15:08:18.906Z","refunded_at":null,"created_at":"2026-12-31T15:08:18.880Z","updated_at":"2026-12-31T15:08:18.906Z","version":3}}','delivered',1798729699089,0,'[{"at":"2026-12-31T15:08:19.089Z","result":"HTTP 200"}]'),
(x'01a2cca50bcfafb1c7f5ea09bad2a096',x'01a2cca50e686dd2d7695d0e5e1de1b2','order.confirmed','{"type":"order.confirmed","timestamp":"2026-12-31T15:08:18.920Z","data":{"id":"01MB6AA3K0GEH22NWPZMX6PZF0","customer_id":"bob","status":"confirmed","reason":null,"kind":"order","lines":[{"sku":"Cap","quantity":2,"unit_price":2500},{"sku":"shoe","quantity":1,"unit_price":12900}],"holds":[],"coupon_code":null,"discount":0,"total":17900,"currency":"USD","metadata":{},"expires_at":"2028-01-01T15:08:18.920Z","payment_reference":null,"paid_at":null,"refunded_at":null,"created_at":"2026-12-31T15:08:18.912Z","updated_at":"2026-12-31T15:08:18.920Z","version":2}}','delivered',1798729699089,0,'[{"at":"2026-12-31T15:08:19.089Z","result":"HTTP 200"}]'),
(x'01a2cca50bcfafb1c7f5ea09bad2a096',x'01a2cca50e70d780c77eb264c81435b8','order.paid','{"type":"order.paid","timestamp":"2026-12-31T15:08:18.928Z","data":{"id":"01MB6AA3K0GEH22NWPZMX6PZF0","customer_id":"bob","status":"paid","reason":null,"kind":"order","lines":[{"sku":"Cap","quantity":2,"unit_price":2500},{"sku":"shoe","quantity":1,"unit_price":12900}],"holds":[],"coupon_code":null,"discount":0,"total":17900,"currency":"USD","metadata":{},"expires_at":null,"payment_reference":"pay-2","paid_at":"2026-12-31T15:08:18.928Z","refunded_at":null,"created_at":"2026-12-31T15:08:18.912Z","updated_at":"2026-12-31T15:08:18.928Z","version":3}}','delivered',1798729699089,0,'[{"at":"2026-12-31T15:08:19.089Z","result":"HTTP 200"}]'),
(x'01a2cca50bcfafb1c7f5ea09bad2a096',x'01a2cca50e76aaf8fb9435071e2579cb','order.refunded','{"type":"order.refunded","timestamp":"2026-12-31T15:08:18.934Z","data":{"id":"01MB6AA3K0GEH22NWPZMX6PZF0","customer_id":"bob","status":"refunded","reason":null,"kind":"order","lines":[{"sku":"Cap","quantity":2,"unit_price":2500},{"sku":"shoe","quantity":1,"unit_price":12900}],"holds":[],"coupon_code":null,"discount":0,"total":17900,"currency":"USD","metadata":{},"expires_at":null,"payment_reference":"pay-2","paid_at":"2026-12-31T15:08:18.928Z","refunded_at":"2026-12-31T15:08:18.934Z","created_at":"2026-12-31T15:08:18.912Z","updated_at":"2026-12-31T15:08:18.934Z","version":4}}','delivered',1798729699089,0,'[{"at":"2026-12-31T15:08:19.089Z","result":"HTTP 200"}]'),
(x'01a2cca50bcfafb1c7f5ea09bad2a096',x'01a2cca50e851af2a525b539a68faffb','order.confirmed','{"type":"order.confirmed","timestamp":"2026-12-31T15:08:18.949Z","data":{"id":"01MB6AA3KWYQ0628ED17W4P4AH","customer_id":"bob","status":"confirmed","reason":null,"kind":"order","lines":[{"sku":"shoe","quantity":1,"unit_price":12900}],"holds":[],"coupon_code":null,"discount":0,"total":12900,"currency":"USD","metadata":{},"expires_at":"2028-01-01T15:08:18.949Z","payment_reference":null,"paid_at":null,"refunded_at":null,"created_at":"2026-12-31T15:08:18.940Z","updated_at":"2026-12-31T15:08:18.949Z","version":2}}','delivered',1798729699089,0,'[{"at":"2026-12-31T15:08:19.089Z","result":"HTTP 200"}]'),
(x'01a2cca50bcfafb1c7f5ea09bad2a096',x'01a2cca50e8d5a0f5e88b8bdc41e6100','order.paid','{"type":"order.paid","timestamp":"2026-12-31T15:08:18.957Z","data":{"id":"01MB6AA3KWYQ0628ED17W4P4AH","customer_id":"bob","status":"paid","reason":null,"kind":"order","lines":[{"sku":"shoe","quantity":1,"unit_price":12900}],"holds":[],"coupon_code":null,"discount":0,"total":12900,"currency":"USD","metadata":{},"expires_at":null,"payment_reference":"ödeme-3","paid_at":"2026-12-31T15:08:18.957Z","refunded_at":null,"created_at":"2026-12-31T15:08:18.940Z","updated_at":"2026-12-31T15:08:18.957Z","version":3}}','delivered',1798729700016,0,'[{"at":"2026-12-31T15:08:20.016Z","result":"HTTP 200"}]'),
(x'01a2cca50bcfafb1c7f5ea09bad2a096',x'01a2cca50e92701a2c3042cd2375bd8f','order.refunded','{"type":"order.refunded","timestamp":"2026-12-31T15:08:18.962Z","data":{"id":"01MB6AA3KWYQ0628ED17W4P4AH","customer_id":"bob","status":"refunded","reason":null,"kind":"order","lines":[{"sku":"shoe","quantity":1,"unit_price":12900}],"holds":[],"coupon_code":null,"discount":0,"total":12900,"currency":"USD","metadata":{},"expires_at":null,"payment_reference":"ödeme-3","paid_at":"2026-12-31T15:08:18.957Z","refunded_at":"2026-12-31T15:08:18.962Z","created_at":"2026-12-31T15:08:18.940Z","updated_at":"2026-12-31T15:08:18.962Z","version":4}}','delivered',1798729700016,0,'[{"at":"2026-12-31T15:08:20.016Z","result":"HTTP 200"}]'),
(x'01a2cca50bcfafb1c7f5ea09bad2a096',x'01a2cca50ea02059b766fd5a5fda09f8','order.confirmed','{"type":"order.confirmed","timestamp":"2026-12-31T15:08:18.976Z","data":{"id":"01MB6AA3MQDJH1VGZZHP42DFJG","customer_id":"아다","status":"confirmed","reason":null,"kind":"order","lines":[{"sku":"Cap","quantity":1,"unit_price":2500}],"holds":[],"coupon_code":"01MB6AA33YZPFXR912Z4R3MD64","discount":500,"total":2000,"currency":"USD","metadata":{},"expires_at":null,"payment_reference":null,"paid_at":null,"refunded_at":null,"created_at":"2026-12-31T15:08:18.967Z","updated_at":"2026-12-31T15:08:18.976Z","version":2}}','delivered',1798729699089,0,'[{"at":"2026-12-31T15:08:19.089Z","result":"HTTP 200"}]'),
(x'01a2cca50bcfafb1c7f5ea09bad2a096',x'01a2cca50eb0af71f5533bf50374f638','order.cancelled','{"type":"order.cancelled","timestamp":"2026-12-31T15:08:18.992Z","data":{"id":"01MB6AA3MQDJH1VGZZHP42DFJG","customer_id":"아다","status":"cancelled","reason":null,"kind":"order","lines":[{"sku":"Cap","quantity":1,"unit_price":2500}],"holds":[],"coupon_code":"01MB6AA33YZPFXR912Z4R3MD64","discount":500,"total":2000,"currency":"USD","metadata":{},"expires_at":null,"payment_reference":null,"paid_at":null,"refunded_at":null,"created_at":"2026-12-31T15:08:18.967Z","updated_at":"2026-12-31T15:08:18.992Z","version":3}}','delivered',1798729699194,0,'[{"at":"2026-12-31T15:08:19.194Z","result":"HTTP 200"}]'),
(x'01a2cca50bcfafb1c7f5ea09bad2a096',x'01a2cca50ef2c6bf1efdf4f648a24301','hold.held','{"type":"hold.held","timestamp":"2026-12-31T15:08:19.058Z","data":{"id":"01MB6AA3QBYYD9PVAFA43CWHKR","customer_id":"cem","status":"held","reason":null,"kind":"hold","sku":"shoe","quantity":1,"expires_at":"2028-01-01T15:08:19.058Z","created_at":"2026-12-31T15:08:19.051Z","updated_at":"2026-12-31T15:08:19.058Z","version":2}}','delivered',1798729699194,0,'[{"at":"2026-12-31T15:08:19.194Z","result":"HTTP 200"}]'),
(x'01a2cca50bcfafb1c7f5ea09bad2a096',x'01a2cca50effd2af59970bfa46dddf4f','hold.held','{"type":"hold.held","timestamp":"2026-12-31T15:08:19.071Z","data":{"id":"01MB6AA3QRWTFCHWS2Z22YDYFH","customer_id":"cem","status":"held","reason":null,"kind":"hold","sku":"Cap","quantity":2,"expires_at":"2028-01-01T15:08:19.071Z","created_at":"2026-12-31T15:08:19.064Z","updated_at":"2026-12-31T15:08:19.071Z","version":2}}','delivered',1798729699194,0,'[{"at":"2026-12-31T15:08:19.194Z","result":"HTTP 200"}]'),
(x'01a2cca50bcfafb1c7f5ea09bad2a096',x'01a2cca50f1152e7281329ef75d6420b','hold.ordered','{"type":"hold.ordered","timestamp":"2026-12-31T15:08:19.089Z","data":{"id":"01MB6AA3QBYYD9PVAFA43CWHKR","customer_id":"cem","status":"ordered","reason":null,"kind":"hold","sku":"shoe","quantity":1,"expires_at":"2028-01-01T15:08:19.058Z","created_at":"2026-12-31T15:08:19.051Z","updated_at":"2026-12-31T15:08:19.089Z","version":3}}','delivered',1798729699299,0,'[{"at":"2026-12-31T15:08:19.299Z","result":"HTTP 200"}]'),
(x'01a2cca50bcfafb1c7f5ea09bad2a096',x'01a2cca50f116f9d61dc76844f504b22','hold.ordered','{"type":"hold.ordered","timestamp":"2026-12-31T15:08:19.089Z","data":{"id":"01MB6AA3QRWTFCHWS2Z22YDYFH","customer_id":"cem","status":"ordered","reason":null,"kind":"hold","sku":"Cap","quantity":2,"expires_at":"2028-01-01T15:08:19.071Z","created_at":"2026-12-31T15:08:19.064Z","updated_at":"2026-12-31T15:08:19.089Z","version":3}}','delivered',1798729699299,0,'[{"at":"2026-12-31T15:08:19.299Z","result":"HTTP 200"}]'),
(x'01a2cca50bcfafb1c7f5ea09bad2a096',x'01a2cca50f117085beba19fdf2ce95b5','order.confirmed','{"type":"order.confirmed","timestamp":"2026-12-31T15:08:19.089Z","data":{"id":"01MB6AA3R7MSEZDNDNA873AVV7","customer_id":"cem","status":"confirmed","reason":null,"kind":"order","lines":[{"sku":"..","quantity":1,"unit_price":1000},{"sku":"Cap","quantity":3,"unit_price":2600},{"sku":"shoe","quantity":1,"unit_price":12900}],"holds":["01MB6AA3QBYYD9PVAFA43CWHKR","01MB6AA3QRWTFCHWS2Z22YDYFH"],"coupon_code":null,"discount":0,"total":21700,"currency":"USD","metadata":{},"expires_at":"2028-01-01T15:08:19.089Z","payment_reference":null,"paid_at":null,"refunded_at":null,"created_at":"2026-12-31T15:08:19.079Z","updated_at":"2026-12-31T15:08:19.089Z","version":2}}','delivered',1798729699299,0,'[{"at":"2026-12-31T15:08:19.299Z","result":"HTTP 200"}]'),
(x'01a2cca50bcfafb1c7f5ea09bad2a096',x'01a2cca50f26141874deb3e1de7d17ca','hold.held','{"type":"hold.held","timestamp":"2026-12-31T15:08:19.110Z","data":{"id":"01MB6AA3RY7T1APW1J3WDZTCAJ","customer_id":"ü 😀","status":"held","reason":null,"kind":"hold","sku":"Cap","quantity":3,"expires_at":"2028-01-01T15:08:19.110Z","created_at":"2026-12-31T15:08:19.102Z","updated_at":"2026-12-31T15:08:19.110Z","version":2}}','delivered',1798729699299,0,'[{"at":"2026-12-31T15:08:19.299Z","result":"HTTP 200"}]'),
(x'01a2cca50bcfafb1c7f5ea09bad2a096',x'01a2cca50f2e6303ea0befd6d217220a','hold.released','{"type":"hold.released","timestamp":"2026-12-31T15:08:19.118Z","data":{"id":"01MB6AA3RY7T1APW1J3WDZTCAJ","customer_id":"ü 😀","status":"released","reason":null,"kind":"hold","sku":"Cap","quantity":3,"expires_at":"2028-01-01T15:08:19.110Z","created_at":"2026-12-31T15:08:19.102Z","updated_at":"2026-12-31T15:08:19.118Z","version":3}}','delivered',1798729699299,0,'[{"at":"2026-12-31T15:08:19.299Z","result":"HTTP 200"}]'),
(x'01a2cca50bcfafb1c7f5ea09bad2a096',x'01a2cca50f3a3bebb4e2d44cc5fdc94c','hold.held','{"type":"hold.held","timestamp":"2026-12-31T15:08:19.130Z","data":{"id":"01MB6AA3SKB8X4J6ETREV731WZ","customer_id":"ada","status":"held","reason":null,"kind":"hold","sku":"shoe","quantity":1,"expires_at":"2028-01-01T15:08:19.130Z","created_at":"2026-12-31T15:08:19.123Z","updated_at":"2026-12-31T15:08:19.130Z","version":2}}','delivered',1798729699299,0,'[{"at":"2026-12-31T15:08:19.299Z","result":"HTTP 200"}]'),
(x'01a2cca50bcfafb1c7f5ea09bad2a096',x'01a2cca50f460af69553d5a9059e5d60','hold.held','{"type":"hold.held","timestamp":"2026-12-31T15:08:19.142Z","data":{"id":"01MB6AA3T0RTY31ZRDNYJMT5WB","customer_id":"아다","status":"held","reason":null,"kind":"hold","sku":"paused","quantity":2,"expires_at":"2028-01-01T15:08:19.142Z","created_at":"2026-12-31T15:08:19.136Z","updated_at":"2026-12-31T15:08:19.142Z","version":2}}','delivered',1798729699299,0,'[{"at":"2026-12-31T15:08:19.299Z","result":"HTTP 200"}]'),
(x'01a2cca50bcfafb1c7f5ea09bad2a096',x'01a2cca50f58f2e2eeda515dec7a3e5d','hold.held','{"type":"hold.held","timestamp":"2026-12-31T15:08:19.160Z","data":{"id":"01MB6AA3TGWZTAA7FR3K6YE6ZM","customer_id":"İpek","status":"held","reason":null,"kind":"hold","sku":"shoe","quantity":2,"expires_at":"2028-01-01T15:08:19.160Z","created_at":"2026-12-31T15:08:19.152Z","updated_at":"2026-12-31T15:08:19.160Z","version":2}}','delivered',1798729700222,0,'[{"at":"2026-12-31T15:08:20.222Z","result":"HTTP 200"}]'),
(x'01a2cca50bcfafb1c7f5ea09bad2a096',x'01a2cca50f66a67d9c8b40835d097518','hold.held','{"type":"hold.held","timestamp":"2026-12-31T15:08:19.174Z","data":{"id":"01MB6AA3TZJFPG1CJMSN9N5TYG","customer_id":"zw","status":"held","reason":null,"kind":"hold","sku":"Cap","quantity":1,"expires_at":"2028-01-01T15:08:19.174Z","created_at":"2026-12-31T15:08:19.167Z","updated_at":"2026-12-31T15:08:19.174Z","version":2}}','delivered',1798729700222,0,'[{"at":"2026-12-31T15:08:20.222Z","result":"HTTP 200"}]'),
(x'01a2cca50bcfafb1c7f5ea09bad2a096',x'01a2cca50f7448a80094ebbffaa560ab','order.confirmed','{"type":"order.confirmed","timestamp":"2026-12-31T15:08:19.188Z","data":{"id":"01MB6AA3VDVEPSTB2DKYH7BK31","customer_id":"아다","status":"confirmed","reason":null,"kind":"order","lines":[{"sku":"shoe","quantity":1,"unit_price":12900}],"holds":[],"coupon_code":null,"discount":0,"total":12900,"currency":"USD","metadata":{},"expires_at":"2028-01-01T15:08:19.188Z","payment_reference":null,"paid_at":null,"refunded_at":null,"created_at":"2026-12-31T15:08:19.181Z","updated_at":"2026-12-31T15:08:19.188Z","version":2}}','delivered',1798729699299,0,'[{"at":"2026-12-31T15:08:19.299Z","result":"HTTP 200"}]'),
(x'01a2cca50bcfafb1c7f5ea09bad2a096',x'01a2cca50f8a80379cba2e62ab491e89','order.confirmed','{"type":"order.confirmed","timestamp":"2026-12-31T15:08:19.210Z","data":{"id":"01MB6AA3VZSQ66WVK0X9DT9GSH","customer_id":"gone","status":"confirmed","reason":null,"kind":"order","lines":[{"sku":"..","quantity":1,"unit_price":1000}],"holds":[],"coupon_code":null,"discount":0,"total":1000,"currency":"USD","metadata":{},"expires_at":null,"payment_reference":null,"paid_at":null,"refunded_at":null,"created_at":"2026-12-31T15:08:19.199Z","updated_at":"2026-12-31T15:08:19.210Z","version":2}}','delivered',1798729699403,0,'[{"at":"2026-12-31T15:08:19.403Z","result":"HTTP 200"}]'),
(x'01a2cca50bcfafb1c7f5ea09bad2a096',x'01a2cca50f9a2e52f989d536286a9078','order.confirmed','{"type":"order.confirmed","timestamp":"2026-12-31T15:08:19.226Z","data":{"id":"01MB6AA3WKTZSVHBD5XHX655HB","customer_id":"ada ","status":"confirmed","reason":null,"kind":"order","lines":[{"sku":"Cap","quantity":4,"unit_price":2600}],"holds":[],"coupon_code":null,"discount":0,"total":10400,"currency":"USD","metadata":{},"expires_at":null,"payment_reference":null,"paid_at":null,"refunded_at":null,"created_at":"2026-12-31T15:08:19.219Z","updated_at":"2026-12-31T15:08:19.226Z","version":2}}','delivered',1798729699403,0,'[{"at":"2026-12-31T15:08:19.403Z","result":"HTTP 200"}]'),
(x'01a2cca50bcfafb1c7f5ea09bad2a096',x'01a2cca513f1ae197a68d08b52cb5076','order.expired','{"type":"order.expired","timestamp":"2026-12-31T15:08:20.337Z","data":{"id":"01MB6AA3H0AE02QV9M9QNEXTGK","customer_id":"ada","status":"expired","reason":null,"kind":"order","lines":[{"sku":"brief","quantity":2,"unit_price":1000}],"holds":[],"coupon_code":null,"discount":0,"total":2000,"currency":"USD","metadata":{},"expires_at":"2026-12-31T15:08:19.856Z","payment_reference":null,"paid_at":null,"refunded_at":null,"created_at":"2026-12-31T15:08:18.848Z","updated_at":"2026-12-31T15:08:20.337Z","version":3}}','delivered',1798729700529,0,'[{"at":"2026-12-31T15:08:20.529Z","result":"HTTP 200"}]'),
(x'01a2cca50bcfafb1c7f5ea09bad2a096',x'01a2cca513f1f8fb4af724cf5e5ebc53','hold.expired','{"type":"hold.expired","timestamp":"2026-12-31T15:08:20.337Z","data":{"id":"01MB6AA3HG9KVW6H3EG39JKSK4","customer_id":"bob","status":"expired","reason":null,"kind":"hold","sku":"brief","quantity":1,"expires_at":"2026-12-31T15:08:19.871Z","created_at":"2026-12-31T15:08:18.864Z","updated_at":"2026-12-31T15:08:20.337Z","version":3}}','delivered',1798729700529,0,'[{"at":"2026-12-31T15:08:20.529Z","result":"HTTP 200"}]'),
(x'01a2cca50bcfafb1c7f5ea09bad2a096',x'01a2cca51892f654d027dff705035765','hold.released','{"type":"hold.released","timestamp":"2026-12-31T15:08:21.522Z","data":{"id":"01MB6AA3TZJFPG1CJMSN9N5TYG","customer_id":"zw","status":"released","reason":null,"kind":"hold","sku":"Cap","quantity":1,"expires_at":"2028-01-01T15:08:19.174Z","created_at":"2026-12-31T15:08:19.167Z","updated_at":"2026-12-31T15:08:21.522Z","version":3}}','delivered',1798729701705,0,'[{"at":"2026-12-31T15:08:21.705Z","result":"HTTP 200"}]'),
(x'01a2cca50bcfafb1c7f5ea09bad2a096',x'01a2cca518a571c4efc442fad82c4484','order.cancelled','{"type":"order.cancelled","timestamp":"2026-12-31T15:08:21.541Z","data":{"id":"01MB6AA650C3Q7ZKEPTX4QK9SB","customer_id":"Ada","status":"cancelled","reason":null,"kind":"order","lines":[{"sku":"Cap","quantity":1,"unit_price":2600}],"holds":[],"coupon_code":null,"discount":0,"total":2600,"currency":"USD","metadata":{},"expires_at":null,"payment_reference":null,"paid_at":null,"refunded_at":null,"created_at":"2026-12-31T15:08:21.536Z","updated_at":"2026-12-31T15:08:21.541Z","version":2}}','delivered',1798729701705,0,'[{"at":"2026-12-31T15:08:21.705Z","result":"HTTP 200"}]'),
(x'01a2cca50bcfafb1c7f5ea09bad2a096',x'01a2cca518e404e509951d0467241748','order.rejected','{"type":"order.rejected","timestamp":"2026-12-31T15:08:21.604Z","data":{"id":"01MB6AA6333TYPBX6WVDZYWH68","customer_id":"bob","status":"rejected","reason":"sold_out","kind":"order","lines":[{"sku":"Cap","quantity":1,"unit_price":2600},{"sku":"last","quantity":2,"unit_price":1000}],"holds":[],"coupon_code":null,"discount":0,"total":4600,"currency":"USD","metadata":{},"expires_at":null,"payment_reference":null,"paid_at":null,"refunded_at":null,"created_at":"2026-12-31T15:08:21.475Z","updated_at":"2026-12-31T15:08:21.604Z","version":2}}','delivered',1798729701813,0,'[{"at":"2026-12-31T15:08:21.813Z","result":"HTTP 200"}]'),
(x'01a2cca50bcfafb1c7f5ea09bad2a096',x'01a2cca518e414faea1ea8b103571e08','hold.rejected','{"type":"hold.rejected","timestamp":"2026-12-31T15:08:21.604Z","data":{"id":"01MB6AA6399M6WYXW95580QAAJ","customer_id":"zw","status":"rejected","reason":"sold_out","kind":"hold","sku":"last","quantity":1,"expires_at":null,"created_at":"2026-12-31T15:08:21.481Z","updated_at":"2026-12-31T15:08:21.604Z","version":2}}','delivered',1798729701813,0,'[{"at":"2026-12-31T15:08:21.813Z","result":"HTTP 200"}]'),
(x'01a2cca50bcfafb1c7f5ea09bad2a096',x'01a2cca518e415b5d8da5fb425f3e395','order.confirmed','{"type":"order.confirmed","timestamp":"2026-12-31T15:08:21.604Z","data":{"id":"01MB6AA63KNV9CTSG03VXJQHGZ","customer_id":"guest","status":"confirmed","reason":null,"kind":"order","lines":[{"sku":"shoe","quantity":2,"unit_price":12900}],"holds":[],"coupon_code":null,"discount":0,"total":25800,"currency":"USD","metadata":{},"expires_at":"2028-01-01T15:08:21.604Z","payment_reference":null,"paid_at":null,"refunded_at":null,"created_at":"2026-12-31T15:08:21.491Z","updated_at":"2026-12-31T15:08:21.604Z","version":2}}','delivered',1798729701813,0,'[{"at":"2026-12-31T15:08:21.813Z","result":"HTTP 200"}]'),
(x'01a2cca50bcfafb1c7f5ea09bad2a096',x'01a2cca518e47556cc4c57bbddcd8249','order.rejected','{"type":"order.rejected","timestamp":"2026-12-31T15:08:21.604Z","data":{"id":"01MB6AA63SCN78VHMPC3EMVJ1Y","customer_id":"guest","status":"rejected","reason":"limit_reached","kind":"order","lines":[{"sku":"shoe","quantity":2,"unit_price":12900}],"holds":[],"coupon_code":null,"discount":0,"total":25800,"currency":"USD","metadata":{},"expires_at":null,"payment_reference":null,"paid_at":null,"refunded_at":null,"created_at":"2026-12-31T15:08:21.497Z","updated_at":"2026-12-31T15:08:21.604Z","version":2}}','delivered',1798729701813,0,'[{"at":"2026-12-31T15:08:21.813Z","result":"HTTP 200"}]'),
(x'01a2cca50bcfafb1c7f5ea09bad2a096',x'01a2cca518e4880da3ffd75d93beb822','claim.issued','{"type":"claim.issued","timestamp":"2026-12-31T15:08:21.604Z","data":{"id":"01MB6AA63YV92PPMFKC182XJKS","customer_id":"guest","status":"issued","reason":null,"kind":"claim","campaign_id":"01MB6AA31K1KKG39QWNB70BQXM","code":"01MB6AA33YFADYG0XA977PWEDB","invitation_id":null,"created_at":"2026-12-31T15:08:21.502Z","updated_at":"2026-12-31T15:08:21.604Z","version":2}}','delivered',1798729701813,0,'[{"at":"2026-12-31T15:08:21.813Z","result":"HTTP 200"}]'),
(x'01a2cca50bcfafb1c7f5ea09bad2a096',x'01a2cca518e4c04fd59b59e797ffbc31','claim.rejected','{"type":"claim.rejected","timestamp":"2026-12-31T15:08:21.604Z","data":{"id":"01MB6AA644DD4W207GKH4CG52P","customer_id":"guest","status":"rejected","reason":"already_claimed","kind":"claim","campaign_id":"01MB6AA31K1KKG39QWNB70BQXM","code":null,"invitation_id":null,"created_at":"2026-12-31T15:08:21.508Z","updated_at":"2026-12-31T15:08:21.604Z","version":2}}','delivered',1798729701813,0,'[{"at":"2026-12-31T15:08:21.813Z","result":"HTTP 200"}]'),
(x'01a2cca50bcfafb1c7f5ea09bad2a096',x'01a2cca518e4cc8056ee07e606eba0bd','order.rejected','{"type":"order.rejected","timestamp":"2026-12-31T15:08:21.604Z","data":{"id":"01MB6AA64B5AZM1Y16SJ5Y9PBZ","customer_id":"zw","status":"rejected","reason":"hold_invalid","kind":"order","lines":[{"sku":"Cap","quantity":1,"unit_price":2600}],"holds":["01MB6AA3TZJFPG1CJMSN9N5TYG"],"coupon_code":null,"discount":0,"total":2600,"currency":"USD","metadata":{},"expires_at":null,"payment_reference":null,"paid_at":null,"refunded_at":null,"created_at":"2026-12-31T15:08:21.515Z","updated_at":"2026-12-31T15:08:21.604Z","version":2}}','delivered',1798729702731,0,'[{"at":"2026-12-31T15:08:22.731Z","result":"HTTP 200"}]'),
(x'01a2cca50bcfafb1c7f5ea09bad2a096',x'01a2cca518e4e2d75b8aff3249325015','order.rejected','{"type":"order.rejected","timestamp":"2026-12-31T15:08:21.604Z","data":{"id":"01MB6AA64PX7QT7YC4JE5WDJ93","customer_id":"zw","status":"rejected","reason":"coupon_invalid","kind":"order","lines":[{"sku":"Cap","quantity":1,"unit_price":2600}],"holds":[],"coupon_code":"01MB6AA33Y78GPJXRC1WYXNZAJ","discount":520,"total":2080,"currency":"USD","metadata":{},"expires_at":null,"payment_reference":null,"paid_at":null,"refunded_at":null,"created_at":"2026-12-31T15:08:21.526Z","updated_at":"2026-12-31T15:08:21.604Z","version":2}}','delivered',1798729702731,0,'[{"at":"2026-12-31T15:08:22.731Z","result":"HTTP 200"}]'),
(x'01a2cca50bcfafb1c7f5ea09bad2a096',x'01a2cca518e4f3464d75d88da3a20ab9','order.rejected','{"type":"order.rejected","timestamp":"2026-12-31T15:08:21.604Z","data":{"id":"01MB6AA659KV5G7ZF2C57K4H67","customer_id":"Ada","status":"rejected","reason":"internal_error","kind":"order","lines":[],"holds":[],"coupon_code":null,"discount":0,"total":0,"currency":"","metadata":{},"expires_at":null,"payment_reference":null,"paid_at":null,"refunded_at":null,"created_at":"2026-12-31T15:08:21.545Z","updated_at":"2026-12-31T15:08:21.604Z","version":2}}','delivered',1798729701813,0,'[{"at":"2026-12-31T15:08:21.813Z","result":"HTTP 200"}]'),
(x'01a2cca50bcfafb1c7f5ea09bad2a096',x'01a2cca518f2f580a252692a9d845870','discrepancy.found','{"type":"discrepancy.found","timestamp":"2026-12-31T15:08:21.618Z","data":{"id":"01MB6AA67JF7WMJ0FXFN6CFSWB","sku":"paused","campaign_id":null,"subject":"available","expected":3,"found":4,"created_at":"2026-12-31T15:08:21.618Z","resolution":null,"resolved_at":null,"note":null}}','delivered',1798729702731,0,'[{"at":"2026-12-31T15:08:22.731Z","result":"HTTP 200"}]'),
(x'01a2cca50bcfafb1c7f5ea09bad2a096',x'01a2cca518fbd1d88130df1f35f6e03c','discrepancy.found','{"type":"discrepancy.found","timestamp":"2026-12-31T15:08:21.627Z","data":{"id":"01MB6AA67VFYE4E8MR27JH84RR","sku":"edited","campaign_id":null,"subject":"available","expected":10,"found":13,"created_at":"2026-12-31T15:08:21.627Z","resolution":null,"resolved_at":null,"note":null}}','delivered',1798729702837,0,'[{"at":"2026-12-31T15:08:22.837Z","result":"HTTP 200"}]'),
(x'01a2cca50bcfafb1c7f5ea09bad2a096',x'01a2cca51900c55d8ca517ca977d7211','discrepancy.found','{"type":"discrepancy.found","timestamp":"2026-12-31T15:08:21.632Z","data":{"id":"01MB6AA680N71DTY1QCSFCNHHH","sku":"counted","campaign_id":null,"subject":"available","expected":8,"found":7,"created_at":"2026-12-31T15:08:21.632Z","resolution":null,"resolved_at":null,"note":null}}','delivered',1798729701813,0,'[{"at":"2026-12-31T15:08:21.813Z","result":"HTTP 200"}]'),
(x'01a2cca50bcfafb1c7f5ea09bad2a096',x'01a2cca51e1f10f97201f78c3fdae592','order.confirmed','{"type":"order.confirmed","timestamp":"2026-12-31T15:08:22.943Z","data":{"id":"01MB6AA7GQPGR35FJ6HMBFGAZQ","customer_id":"dee","status":"confirmed","reason":null,"kind":"order","lines":[{"sku":"Cap","quantity":1,"unit_price":2600}],"holds":[],"coupon_code":null,"discount":0,"total":2600,"currency":"USD","metadata":{},"expires_at":null,"payment_reference":null,"paid_at":null,"refunded_at":null,"created_at":"2026-12-31T15:08:22.935Z","updated_at":"2026-12-31T15:08:22.943Z","version":2}}','pending',1798729705250,1,'[{"at":"2026-12-31T15:08:23.144Z","result":"HTTP 500"}]'),
(x'01a2cca50bcfafb1c7f5ea09bad2a096',x'01a2cca51e2c495007da26eb7cf64a9b','claim.issued','{"type":"claim.issued","timestamp":"2026-12-31T15:08:22.956Z","data":{"id":"01MB6AA7H58SDWDYW4Q96NVGHT","customer_id":"dee","status":"issued","reason":null,"kind":"claim","campaign_id":"01MB6AA31K1KKG39QWNB70BQXM","code":"01MB6AA33YPMKPDDRT1KR05PBN","invitation_id":null,"created_at":"2026-12-31T15:08:22.949Z","updated_at":"2026-12-31T15:08:22.956Z","version":2}}','pending',1798729705309,1,'[{"at":"2026-12-31T15:08:23.144Z","result":"HTTP 500"}]'),
(x'01a2cca50bcfafb1c7f5ea09bad2a096',x'01a2cca51e3948ace91a193e39266983','order.confirmed','{"type":"order.confirmed","timestamp":"2026-12-31T15:08:22.969Z","data":{"id":"01MB6AA7HK3C50TXGFXTEHSW9E","customer_id":"fay","status":"confirmed","reason":null,"kind":"order","lines":[{"sku":"Cap","quantity":1,"unit_price":2600}],"holds":[],"coupon_code":null,"discount":0,"total":2600,"currency":"USD","metadata":{},"expires_at":null,"payment_reference":null,"paid_at":null,"refunded_at":null,"created_at":"2026-12-31T15:08:22.963Z","updated_at":"2026-12-31T15:08:22.969Z","version":2}}','pending',1798729705529,1,'[{"at":"2026-12-31T15:08:23.144Z","result":"HTTP 500"}]'),
(x'01a2cca50bcfafb1c7f5ea09bad2a096',x'01a2cca51e49aeeb211eef7b24d46752','hold.held','{"type":"hold.held","timestamp":"2026-12-31T15:08:22.985Z","data":{"id":"01MB6AA7J3RAS7X5QC6R8C9D8X","customer_id":"zw","status":"held","reason":null,"kind":"hold","sku":"brief","quantity":2,"expires_at":"2026-12-31T15:08:27.985Z","created_at":"2026-12-31T15:08:22.979Z","updated_at":"2026-12-31T15:08:22.985Z","version":2}}','pending',1798729705199,1,'[{"at":"2026-12-31T15:08:23.144Z","result":"HTTP 500"}]'),
(x'01a2cca50bcfafb1c7f5ea09bad2a096',x'01a2cca51f55f28280cfea5fc7eaddae','order.paid','{"type":"order.paid","timestamp":"2026-12-31T15:08:23.253Z","data":{"id":"01MB6AA3WKTZSVHBD5XHX655HB","customer_id":"ada ","status":"paid","reason":null,"kind":"order","lines":[{"sku":"Cap","quantity":4,"unit_price":2600}],"holds":[],"coupon_code":null,"discount":0,"total":10400,"currency":"USD","metadata":{},"expires_at":null,"payment_reference":"pay-4","paid_at":"2026-12-31T15:08:23.253Z","refunded_at":null,"created_at":"2026-12-31T15:08:19.219Z","updated_at":"2026-12-31T15:08:23.253Z","version":3}}','pending',1798729703253,0,NULL),
(x'01a2cca50bd29cce20757301c0541dbf',x'01a2cca50e5a51d8c505b2d72da2a4a2','order.paid','{"type":"order.paid","timestamp":"2026-12-31T15:08:18.906Z","data":{"id":"01MB6AA3J0DBJWRJC4EGZ6JCSN","customer_id":"ada","status":"paid","reason":null,"kind":"order","lines":[{"sku":"Cap","quantity":1,"unit_price":2500},{"sku":"shoe","quantity":2,"unit_price":12900}],"holds":[],"coupon_code":"01MB6AA33Y9KBF7820X8EMYZFT","discount":5660,"total":22640,"currency":"USD","metadata":{"cart":"8841","note":"ığ 😀 \\"it''s\\"; a\\\\b\\n"},"expires_at":null,"payment_reference":"pay-1","paid_at":"2026-12-31T15:08:18.906Z","refunded_at":null,"created_at":"2026-12-31T15:08:18.880Z","updated_at":"2026-12-31T15:08:18.906Z","version":3}}','delivered',1798729699080,0,'[{"at":"2026-12-31T15:08:19.080Z","result":"HTTP 200"}]'),
(x'01a2cca50bd29cce20757301c0541dbf',x'01a2cca50e706bb4d1ee2dd1902c86ed','order.paid','{"type":"order.paid","timestamp":"2026-12-31T15:08:18.928Z","data":{"id":"01MB6AA3K0GEH22NWPZMX6PZF0","customer_id":"bob","status":"paid","reason":null,"kind":"order","lines":[{"sku":"Cap","quantity":2,"unit_price":2500},{"sku":"shoe","quantity":1,"unit_price":12900}],"holds":[],"coupon_code":null,"discount":0,"total":17900,"currency":"USD","metadata":{},"expires_at":null,"payment_reference":"pay-2","paid_at":"2026-12-31T15:08:18.928Z","refunded_at":null,"created_at":"2026-12-31T15:08:18.912Z","updated_at":"2026-12-31T15:08:18.928Z","version":3}}','delivered',1798729699080,0,'[{"at":"2026-12-31T15:08:19.080Z","result":"HTTP 200"}]'),
(x'01a2cca50bd29cce20757301c0541dbf',x'01a2cca50e76448ae8e17e1a3c3c74c4','order.refunded','{"type":"order.refunded","timestamp":"2026-12-31T15:08:18.934Z","data":{"id":"01MB6AA3K0GEH22NWPZMX6PZF0","customer_id":"bob","status":"refunded","reason":null,"kind":"order","lines":[{"sku":"Cap","quantity":2,"unit_price":2500},{"sku":"shoe","quantity":1,"unit_price":12900}],"holds":[],"coupon_code":null,"discount":0,"total":17900,"currency":"USD","metadata":{},"expires_at":null,"payment_reference":"pay-2","paid_at":"2026-12-31T15:08:18.928Z","refunded_at":"2026-12-31T15:08:18.934Z","created_at":"2026-12-31T15:08:18.912Z","updated_at":"2026-12-31T15:08:18.934Z","version":4}}','delivered',1798729699080,0,'[{"at":"2026-12-31T15:08:19.080Z","result":"HTTP 200"}]'),
(x'01a2cca50bd29cce20757301c0541dbf',x'01a2cca50e8d1c84a2068ff5c2b8e4eb','order.paid','{"type":"order.paid","timestamp":"2026-12-31T15:08:18.957Z","data":{"id":"01MB6AA3KWYQ0628ED17W4P4AH","customer_id":"bob","status":"paid","reason":null,"kind":"order","lines":[{"sku":"shoe","quantity":1,"unit_price":12900}],"holds":[],"coupon_code":null,"discount":0,"total":12900,"currency":"USD","metadata":{},"expires_at":null,"payment_reference":"ödeme-3","paid_at":"2026-12-31T15:08:18.957Z","refunded_at":null,"created_at":"2026-12-31T15:08:18.940Z","updated_at":"2026-12-31T15:08:18.957Z","version":3}}','delivered',1798729699080,0,'[{"at":"2026-12-31T15:08:19.080Z","result":"HTTP 200"}]'),
(x'01a2cca50bd29cce20757301c0541dbf',x'01a2cca50e926df04b60f49acbe0c0ee','order.refunded','{"type":"order.refunded","timestamp":"2026-12-31T15:08:18.962Z","data":{"id":"01MB6AA3KWYQ0628ED17W4P4AH","customer_id":"bob","status":"refunded","reason":null,"kind":"order","lines":[{"sku":"shoe","quantity":1,"unit_price":12900}],"holds":[],"coupon_code":null,"discount":0,"total":12900,"currency":"USD","metadata":{},"expires_at":null,"payment_reference":"ödeme-3","paid_at":"2026-12-31T15:08:18.957Z","refunded_at":"2026-12-31T15:08:18.962Z","created_at":"2026-12-31T15:08:18.940Z","updated_at":"2026-12-31T15:08:18.962Z","version":4}}','delivered',1798729699080,0,'[{"at":"2026-12-31T15:08:19.080Z","result":"HTTP 200"}]'),
(x'01a2cca50bd29cce20757301c0541dbf',x'01a2cca518f2d8f1af28b1efa6552310','discrepancy.found','{"type":"discrepancy.found","timestamp":"2026-12-31T15:08:21.618Z","data":{"id":"01MB6AA67JF7WMJ0FXFN6CFSWB","sku":"paused","campaign_id":null,"subject":"available","expected":3,"found":4,"created_at":"2026-12-31T15:08:21.618Z","resolution":null,"resolved_at":null,"note":null}}','delivered',1798729701810,0,'[{"at":"2026-12-31T15:08:21.810Z","result":"HTTP 200"}]'),
(x'01a2cca50bd29cce20757301c0541dbf',x'01a2cca518fb84b5748ee0a5d10d8a9e','discrepancy.found','{"type":"discrepancy.found","timestamp":"2026-12-31T15:08:21.627Z","data":{"id":"01MB6AA67VFYE4E8MR27JH84RR","sku":"edited","campaign_id":null,"subject":"available","expected":10,"found":13,"created_at":"2026-12-31T15:08:21.627Z","resolution":null,"resolved_at":null,"note":null}}','delivered',1798729701810,0,'[{"at":"2026-12-31T15:08:21.810Z","result":"HTTP 200"}]'),
(x'01a2cca50bd29cce20757301c0541dbf',x'01a2cca51900a9cc0d8101c0a6276ebd','discrepancy.found','{"type":"discrepancy.found","timestamp":"2026-12-31T15:08:21.632Z","data":{"id":"01MB6AA680N71DTY1QCSFCNHHH","sku":"counted","campaign_id":null,"subject":"available","expected":8,"found":7,"created_at":"2026-12-31T15:08:21.632Z","resolution":null,"resolved_at":null,"note":null}}','delivered',1798729701810,0,'[{"at":"2026-12-31T15:08:21.810Z","result":"HTTP 200"}]'),
(x'01a2cca50bd29cce20757301c0541dbf',x'01a2cca51f55cc3d9c82c5601f07a5ec','order.paid','{"type":"order.paid","timestamp":"2026-12-31T15:08:23.253Z","data":{"id":"01MB6AA3WKTZSVHBD5XHX655HB","customer_id":"ada ","status":"paid","reason":null,"kind":"order","lines":[{"sku":"Cap","quantity":4,"unit_price":2600}],"holds":[],"coupon_code":null,"discount":0,"total":10400,"currency":"USD","metadata":{},"expires_at":null,"payment_reference":"pay-4","paid_at":"2026-12-31T15:08:23.253Z","refunded_at":null,"created_at":"2026-12-31T15:08:19.219Z","updated_at":"2026-12-31T15:08:23.253Z","version":3}}','pending',1798729703253,0,NULL),
(x'01a2cca50bd5c6814bafdc6af24f6c54',x'01a2cca50e179a79b156e11537d09155','claim.revoked','{"type":"claim.revoked","timestamp":"2026-12-31T15:08:18.839Z","data":{"id":"01MB6AA3E0YVWWW543ND9ZH15M","customer_id":"cem","status":"revoked","reason":null,"kind":"claim","campaign_id":"01MB6AA31K1KKG39QWNB70BQXM","code":"01MB6AA33Y0K9R54Q9QNSXTJF0","invitation_id":null,"created_at":"2026-12-31T15:08:18.752Z","updated_at":"2026-12-31T15:08:18.839Z","version":3}}','failed',1798729698980,1,'[{"at":"2026-12-31T15:08:18.980Z","result":"HTTP 410"}]');

INSERT INTO checkpoints (stock_id, sequence, available, held, sold, breaks, full_audit_at) VALUES
(1,10,22,3,5,0,1798729697333),
(2,16,50,0,8,0,1798729697343),
(3,5,9,0,0,0,1798729697350),
(4,2,0,0,0,0,1798729697358),
(5,3,3,2,0,0,1798729697368),
(6,3,2,0,2,0,1798729697374),
(7,1,10,0,0,0,1798729697379),
(8,3,7,0,0,0,1798729697383),
(9,1,7,0,0,0,1798729697386),
(10,0,0,0,0,0,1798729697389),
(11,9,6,0,6,0,1798729697393),
(12,2,7,0,1,0,1798729700638),
(13,1,2,0,0,0,1798729700642),
(14,0,0,0,0,0,1798729700646);

INSERT INTO discrepancies (id, stock_id, subject, expected, found, resolution, resolved_at, note, accepted, is_open) VALUES
(x'01a2cca518f279f94901fd7d4cc7e78b',5,'available',3,4,'ledger',1798729702906,'Undoes a hand edit',0,NULL),
(x'01a2cca518fb7f9c47229811e5141318',7,'available',10,13,NULL,NULL,NULL,0,1),
(x'01a2cca51900a9c2dd7837665ecac631',8,'available',8,7,'counter',1798729702893,'One was broken',0,NULL);

INSERT INTO migrations (version) VALUES
(1),
(2),
(3),
(4),
(5),
(6),
(7),
(8),
(9),
(10),
(11),
(12),
(13),
(14),
(15),
(16),
(17),
(18),
(19),
(20),
(21),
(22);

COMMIT;
