// Declared properties, as reflection sees them.
#include "check.h"

@interface Shape : NSObject
@property(nonatomic, copy, getter=title, setter=rename:) NSObject *name;
@property(readonly) int sides;
@property(class, readonly) long population;
@end
@implementation Shape
@dynamic sides, population;
@end

@interface Shape (Extra)
@property(nonatomic) double area;
@property(class) char mark;
@end
@implementation Shape (Extra)
@dynamic area, mark;
@end
CLASS(Square, Shape)

static void noteProperties(Class cls) {
    unsigned count, listed = 0;
    objc_property_t *properties = class_copyPropertyList(cls, &count);
    while (properties && properties[listed]) note(property_getName(properties[listed++]));
    CHECK_EQ(count, listed);
    free(properties);
}

static void properties_are_listed_by_owner_and_found_by_inheritance(void) {
    noteProperties([Shape class]);
    CHECK_NOTES("area name sides");
    noteProperties(object_getClass([Shape class]));
    CHECK_NOTES("mark population");
    noteProperties([Square class]);
    CHECK_NOTES("");
    CHECK_TEXT(property_getAttributes(class_getProperty([Square class], "sides")), "Ti,R,D");
    CHECK(class_getProperty(object_getClass([Square class]), "population"));
    CHECK(!class_getProperty([Square class], "population") &&
          class_getProperty([Square class], "hash"));
}

static void noteAttributes(objc_property_t property) {
    unsigned count, listed = 0;
    objc_property_attribute_t *attributes = property_copyAttributeList(property, &count);
    for (; attributes && attributes[listed].name; listed++) {
        char pair[64];
        snprintf(pair, sizeof pair, "%s=%s", attributes[listed].name, attributes[listed].value);
        note(pair);
    }
    CHECK_EQ(count, listed);
    free(attributes);
}

static void attributes_split_into_names_and_values(void) {
    objc_property_t name = class_getProperty([Shape class], "name");
    CHECK_NO_LEAK(notes[0] = 0; noteAttributes(name));
    CHECK_NOTES("T=@\"NSObject\" C= N= G=title S=rename: V=_name");
    CHECK_COPY(property_copyAttributeValue(name, "G"), "title");
    CHECK_COPY(property_copyAttributeValue(name, "N"), "");
    CHECK(!property_copyAttributeValue(name, "R") && !property_copyAttributeValue(name, ""));
    CHECK(!property_copyAttributeValue(name, "Gt") && !property_copyAttributeValue(name, NULL));
}

static void properties_can_be_added_and_replaced(void) {
    Class square = [Square class];
    objc_property_attribute_t attributes[] = {
        {"T", "i"}, {"skipped", NULL}, {"long", "value"}, {"N", ""}};
    CHECK(class_addProperty(square, "added", attributes, 4) &&
          class_addProperty(square, "bare", NULL, 0));
    CHECK(!class_addProperty(square, "added", attributes, 1) &&
          !class_addProperty(square, "sides", attributes, 1));
    objc_property_t added = class_getProperty(square, "added");
    CHECK_TEXT(property_getAttributes(added), "Ti,\"long\"value,N");
    noteAttributes(added);
    noteAttributes(class_getProperty(square, "bare"));
    CHECK_NOTES("T=i long=value N=");
    CHECK_COPY(property_copyAttributeValue(added, "long"), "value");

    class_replaceProperty(square, "added", attributes, 1);
    class_replaceProperty(square, "fresh", attributes, 1);
    class_replaceProperty([Shape class], "sides", attributes, 1);
    CHECK_TEXT(property_getAttributes(added), "Ti");
    CHECK_TEXT(property_getAttributes(class_getProperty(square, "sides")), "Ti");
    noteProperties(square);
    CHECK_NOTES("fresh bare added");
}

int main(void) {
    RUN(properties_are_listed_by_owner_and_found_by_inheritance);
    RUN(attributes_split_into_names_and_values);
    RUN(properties_can_be_added_and_replaced);
    return failures != 0;
}
