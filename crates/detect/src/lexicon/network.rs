//! The words around addresses, hosts and paths.

use super::list::Words;

/// Endings of files and of systemd units, as in `logo@2x.png` and `getty@tty1.service`.
pub(crate) const NOT_DOMAINS: &Words = &Words::new(
    "png jpg jpeg gif svg webp avif ico js mjs cjs ts tsx jsx json css html \
    yml yaml toml txt log gz tgz tar jar wasm node lock patch conf service socket timer mount \
    slice scope target device",
);

/// The domains in the names of SSH algorithms.
pub(crate) const ALGORITHM_DOMAINS: &Words = &Words::new("openssh.com libssh.org");

/// The last words of the schemes in which `name@host` is an account on a host. In any other, such
/// as a mail protocol's or a resource's `contact://`, it is an address.
pub(crate) const LOGIN_SCHEMES: &Words = &Words::new(
    "http https ws wss ssh sftp scp ftp ftps rsync git svn smb postgres postgresql psycopg \
    psycopg2 asyncpg mysql pymysql mariadb mssql sqlserver oracle mongodb srv redis rediss amqp \
    amqps nats mqtt mqtts clickhouse abfs abfss wasb wasbs",
);

/// Accounts on a host that everybody uses.
pub(crate) const SHARED_ACCOUNTS: &Words = &Words::new("git hg");

/// The schemes of URLs that usually have a password.
pub(crate) const DATABASE_SCHEMES: &str = "postgres://|postgresql://|mysql://|mongodb://|\
    mongodb+srv://|redis://|rediss://|amqp://|amqps://";

/// Words that introduce a version or the number of a section.
pub(crate) const VERSION_WORDS: &Words = &Words::new(
    "v rv ver rev release build section sec chapter clause table figure oid \
    firmware driver kernel upgrade upgraded installed rfc sdk",
);

/// Words that make a version of a low address up to four words later.
pub(crate) const RELEASE_WORDS: &Words = &Words::new(
    "version versions release released upgrade upgraded upgrading bump \
    bumped rfc oid objectidentifier",
);

/// Endings of names that introduce an address, however much it looks like a version.
pub(crate) const ADDRESS_NAMES: &Words =
    &Words::new("ip ipv4 addr address host server peer client for dns gateway remote");

/// Endings of names that introduce a version.
pub(crate) const VERSION_ENDINGS: &Words = &Words::new("version versions");

/// The directories that hold home directories.
pub(crate) const HOME_PARENTS: &str = r"/home/|\home\|/Users/|\Users\|\Documents and Settings\";

/// What a home path may be mounted under. After anything else it is part of a URL or a project.
pub(crate) const MOUNTS: &Words =
    &Words::new("/var /usr /export /mnt /data /nfs /net /host /host_mnt /rootfs /private");

/// Directories that stand beside people's own, and the accounts of services.
pub(crate) const NOT_USERS: &Words = &Words::new(
    "shared public default linuxbrew node runner runneradmin app appuser ubuntu \
    ec2-user vscode jovyan nonroot circleci jenkins vsts www-data site",
);

/// Words that introduce the path of a URL.
pub(crate) const ROUTE_WORDS: &Words =
    &Words::new("GET POST PUT PATCH DELETE HEAD OPTIONS route url uri href endpoint");

/// What a log puts before the URL of a sign-in request that was made.
pub(crate) const REQUEST_METHODS: [&str; 3] = ["GET ", "POST ", "HEAD "];
