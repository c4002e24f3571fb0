// Files and folders through POSIX's calls, in a folder whose name a shell would misread.
#include "check.h"
#include <dirent.h>
#include <fcntl.h>
#include <glob.h>
#include <limits.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static void write_file(const char *path, const char *text) {
    FILE *file = fopen(path, "w");
    CHECK(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

static const char *contents(const char *path) {
    static char text[99];
    int fd = open(path, O_RDONLY);
    ssize_t length = read(fd, text, sizeof text - 1);
    CHECK(length >= 0 && close(fd) == 0);
    text[length] = 0;
    return text;
}

static void open_in_each_way(void) {
    FAILS(open("a", O_WRONLY), ENOENT);
    FAILS(open("a", O_WRONLY | O_TRUNC), ENOENT);
    FAILS(open("", O_RDONLY), ENOENT);
    int fd = open("a", O_WRONLY | O_CREAT | O_EXCL, 0666);
    CHECK(dprintf(fd, "%d apples", 12) == 9);
    FAILS(read(fd, &(char){0}, 1), EBADF);
    CHECK(close(fd) == 0);
    FAILS(close(fd), EBADF);
    FAILS(open("a", O_WRONLY | O_CREAT | O_EXCL, 0666), EEXIST);
    fd = open("a", O_WRONLY | O_CREAT, 0666);
    CHECK(write(fd, "3", 1) == 1 && close(fd) == 0);
    fd = open("a", O_RDWR | O_APPEND);
    CHECK(write(fd, "!", 1) == 1 && lseek(fd, 0, SEEK_CUR) == 10 && close(fd) == 0);
    SAME(contents("a"), "32 apples!");
    fd = open("a", O_RDONLY);
    FAILS(write(fd, "x", 1), EBADF);
    FAILS(lseek(fd, -1, SEEK_SET), EINVAL);
    CHECK(close(fd) == 0);
    FAILS(open("a", O_RDONLY | O_DIRECTORY), ENOTDIR);
    FAILS(open("a/b", O_RDONLY), ENOTDIR);
    FAILS(open(".", O_WRONLY), EISDIR);
    write_file(":tt", "not the terminal");
    SAME(contents(":tt"), "not the terminal");
    CHECK(unlink(":tt") == 0);
}

static void share_and_resize(void) {
    char text[4] = "";
    int fd = open("a", O_RDWR), copy = dup(fd);
    CHECK(lseek(fd, 3, SEEK_SET) == 3 && pread(copy, text, 2, 0) == 2 && close(fd) == 0);
    CHECK(read(copy, text + 2, 1) == 1 && pwrite(copy, "A", 1, 3) == 1);
    SAME(text, "32a");
    CHECK(ftruncate(copy, 6) == 0 && lseek(copy, 0, SEEK_CUR) == 4);
    SAME(contents("a"), "32 App");
    struct stat status;
    CHECK(ftruncate(copy, 5000) == 0 && fstat(copy, &status) == 0 && status.st_size == 5000);
    CHECK(truncate("a", 2) == 0 && rename("a", "b") == 0);
    // Another file has its name now, and must not be the one that is cut.
    write_file("a", "xy");
    ftruncate(copy, 0);
    SAME(contents("a"), "xy");
    CHECK(close(copy) == 0);
}

static void describe(void) {
    struct stat a, again, b;
    CHECK(stat("a", &a) == 0 && S_ISREG(a.st_mode) && a.st_size == 2);
    CHECK(labs(a.st_mtimespec.tv_sec - time(NULL)) < 600);
    CHECK(lstat("./a", &again) == 0 && stat("b", &b) == 0);
    CHECK(a.st_ino == again.st_ino && a.st_ino != b.st_ino);
    CHECK(stat(".", &a) == 0 && S_ISDIR(a.st_mode) && access("a", R_OK | W_OK) == 0);
    FAILS(stat("c", &a), ENOENT);
    FAILS(access("c", F_OK), ENOENT);
}

static void use_folders(const char *top) {
    CHECK(mkdir("-p", 0777) == 0);
    FAILS(mkdir("-p", 0777), EEXIST);
    FAILS(mkdir("no/such", 0777), ENOENT);
    write_file("-p/two\nlines", "");
    write_file("-p/.hidden", "");
    DIR *folder = opendir("-p");
    for (struct dirent *entry; (entry = readdir(folder));)
        printf("[%s]%s ", entry->d_name, entry->d_type == DT_DIR ? "/" : "");
    FAILS(rmdir("-p"), ENOTEMPTY);
    FAILS(rmdir("a"), ENOTDIR);
    FAILS(unlink("-p"), EISDIR);
    CHECK(unlinkat(dirfd(folder), ".hidden", 0) == 0 && closedir(folder) == 0);
    glob_t found;
    CHECK(glob("*", 0, NULL, &found) == 0);
    for (size_t i = 0; i < found.gl_pathc; i++) printf("%s\n", found.gl_pathv[i]);
    globfree(&found);
    char path[PATH_MAX];
    CHECK(chdir("-p") == 0 && remove("two\nlines") == 0 && chdir("..") == 0 && remove("-p") == 0);
    SAME(getcwd(path, sizeof path), top);
    CHECK(!getcwd(path, 2) && errno == ERANGE);
    CHECK(strncmp(realpath("./a", path), top, strlen(top)) == 0);
}

static void run_out_of_descriptors(void) {
    int last = 2;
    for (int fd; (fd = open("/dev/null", O_RDONLY)) >= 0;) CHECK(fd == ++last);
    CHECK(errno == EMFILE && last + 1 == sysconf(_SC_OPEN_MAX));
    while (last > 2) CHECK(close(last--) == 0);
}

int main(void) {
    char top[] = "/tmp/bare-objc it's $(a) \"b\" é XXXXXX";
    CHECK(mkdtemp(top) && chdir(top) == 0);
    open_in_each_way();
    share_and_resize();
    describe();
    use_folders(top);
    run_out_of_descriptors();
    CHECK(remove("a") == 0 && remove("b") == 0 && chdir("/") == 0 && rmdir(top) == 0);
}
